// The XML encoding (19776-1). A DOCTYPE is skipped, never fetched.
#include "parsers/elements.hpp"
#include "parsers/readers.hpp"

#include <boost/algorithm/string/predicate.hpp>

namespace x3flow {

void decodeXml(Text& text, const std::string& file) {
  const std::size_t end = text.view().starts_with("<?xml") ? text.view().find("?>") : std::string_view::npos;
  if (text.hadByteOrderMark() || end == std::string_view::npos) return;
  pugi::xml_document prolog;
  prolog.load_buffer(text.data(), end + 2, pugi::parse_declaration | pugi::parse_fragment,
                     pugi::encoding_utf8);
  const std::string encoding = prolog.first_child().attribute("encoding").value();
  // A declaration that could be read as ASCII is in no wider UTF, whatever it says; and UTF-8 includes ASCII.
  if (encoding.empty() || boost::istarts_with(encoding, "UTF") || boost::iends_with(encoding, "ASCII"))
    return;
  text.transcode(encoding, file);
}

void readXml(Text& text, Builder& builder) {
  pugi::xml_document document;
  const pugi::xml_parse_result result = document.load_buffer_inplace(
      text.data(), text.view().size(),
      pugi::parse_default | (builder.library().keepsComments() ? pugi::parse_comments : 0),
      pugi::encoding_utf8);
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (!result)
    builder.fail(static_cast<std::size_t>(result.offset),
                 std::string("the XML is not well formed: ") + result.description());

  const pugi::xml_node root = document.document_element();
  const auto rootOffset = static_cast<std::size_t>(root.offset_debug());
  if (std::string_view(root.name()) != "X3D") builder.fail(rootOffset, "the outermost element must be X3D");
  // Names stay where they were in the text.
  const char* start = root.name() - rootOffset;
  readElements(
      root, [start](const char* name) { return static_cast<std::size_t>(name - start); }, builder);
}

}  // namespace x3flow
