// The META statements with which an export tells x3flow what it had to change to be valid X3D.
#pragma once

#include <x3flow/detail/scene_graph.hpp>

namespace x3flow {

class ExportNotes {
 public:
  /// `WRITTEN MEANT`, or just `WRITTEN` for a node that had no name.
  static constexpr std::string_view renamed = "x3flow-renamed";
  /// The name of a PROTO that only shows other browsers what one of x3flow's own nodes does.
  static constexpr std::string_view standIn = "x3flow-stand-in";

  /// False for any other META.
  bool take(std::string_view name, std::string_view content);

  [[nodiscard]] std::string_view meant(std::string_view written) const {
    if (meanings_.empty()) return written;
    const auto found = meanings_.find(written);
    return found == meanings_.end() ? written : found->second;
  }
  [[nodiscard]] bool isStandIn(std::string_view name) const { return standIns_.contains(name); }
  /// Once USE and ROUTE have found their nodes by the written names, which are unique and stay valid.
  void restore(Names& names) const;

 private:
  NameMap<std::string> meanings_;
  std::set<std::string, std::less<>> standIns_;
};

}  // namespace x3flow
