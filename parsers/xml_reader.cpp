// The XML encoding (19776-1). A DOCTYPE is skipped, never fetched.
#include "parsers/elements.hpp"
#include "parsers/readers.hpp"

namespace x3flow {
namespace {

// pugixml parses a UTF-8 copy of Latin-1, in which each accent takes two bytes, and counts offsets in that.
std::vector<std::uint32_t> lineStartsInUtf8(std::string_view latin1) {
  std::vector<std::uint32_t> starts = lineStartsOf(latin1);
  std::uint32_t counted = 0;
  std::uint32_t added = 0;
  for (std::uint32_t& start : starts) {
    for (; counted < start; ++counted) added += static_cast<unsigned char>(latin1[counted]) >> 7U;
    start += added;
  }
  return starts;
}

}  // namespace

void readXml(Text& text, Builder& builder) {
  pugi::xml_document document;
  const pugi::xml_parse_result result =
      document.load_buffer_inplace(text.data(), text.view().size(), pugi::parse_default,
                                   text.hadByteOrderMark() ? pugi::encoding_utf8 : pugi::encoding_auto);
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (result.encoding == pugi::encoding_latin1) {
    builder.library().sources().setLineStarts(builder.placeOf(0).file, lineStartsInUtf8(text.view()));
  }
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
