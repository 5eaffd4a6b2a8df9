// The route graph, the timeline's lanes and the causes of their events, as the page's data.
#pragma once

#include "exporters/report/lanes.hpp"

namespace x3flow::page {

/// Members of a JSON object, without its braces.
std::string cascadesJson(const Wiring& wiring, const Survey& survey, List<Lane> lanes, Notes& notes);

}  // namespace x3flow::page
