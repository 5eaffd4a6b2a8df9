#include "exporters/report/report.hpp"

#include <zlib.h>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

namespace x3flow {

/// The page without its data, which the build makes from page/. Empty if it could not.
extern const std::string_view reportPage;

namespace {

std::string deflated(std::string_view text) {
  // The default level takes twice as long, to save a twentieth.
  constexpr int level = 4;
  uLongf size = compressBound(text.size());
  std::string bytes(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(bytes.data()), &size, reinterpret_cast<const Bytef*>(text.data()),
                text.size(), level) != Z_OK)
    throw std::bad_alloc();
  bytes.resize(size);
  return bytes;
}

/// Without padding, which atob() does not need.
std::string base64(const std::string& bytes) {
  namespace iterators = boost::archive::iterators;
  using Letters = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  return {Letters(bytes.data()), Letters(bytes.data() + bytes.size())};
}

}  // namespace

void requireReportPage() {
  if (reportPage.empty()) {
    throw Error(
        "this x3flow was built without the report's page, whose libraries come from npm; install Node.js and "
        "npm, run `cmake -B build -DX3FLOW_REPORT=ON`, and build again with the npm registry in reach");
  }
}

std::string toReport(Playback& playback, const ReportOptions& options) {
  requireReportPage();
  // In base 64, nothing that a scene holds can be taken for markup.
  return std::string(reportPage) + R"(<script type="application/octet-stream" id="data">)" +
         base64(deflated(reportData(playback, options))) + "</script>\n";
}

bool isReport(std::string_view start) {
  return start.find("<title>x3flow report</title>") != std::string_view::npos;
}

}  // namespace x3flow
