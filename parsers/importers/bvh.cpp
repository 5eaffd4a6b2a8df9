// Biovision motion capture, as a Humanoid with an HAnimMotion.
#include "engine/scanner.hpp"
#include "parsers/importers/importers.hpp"

#include <fmt/core.h>

namespace x3flow {
namespace {

class BvhReader {
 public:
  BvhReader(std::string_view text, Builder& builder)
      : text_(text), in_(text), builder_(builder), scene_(builder) {}

  void read() {
    in_.token();
    const std::string figure = scene_.uniqueName("Figure");
    const std::string motion = scene_.uniqueName("Motion");
    scene_.begin("HAnimHumanoid", figure);
    if (in_.peekWord() != "ROOT") in_.unexpected("ROOT");
    while (in_.take("ROOT")) readJoint("skeleton");
    for (const std::string& joint : joints_) scene_.use("joints", joint);
    scene_.offset = in_.offset();
    expect("MOTION");
    scene_.begin("HAnimMotion", motion, "motions");
    readMotion();
    scene_.end();
    scene_.end();
    scene_.finish();
  }

 private:
  void expect(std::string_view keyword) {
    if (!in_.take(keyword)) in_.unexpected(keyword);
  }
  /// Some exporters put a space before the colon.
  void expectLabel(const std::string& label) {
    if (!in_.take(label + ':') && !(in_.take(label) && in_.take(':'))) in_.unexpected(label + ':');
  }
  template <class T>
  T get() {
    return in_.value(typeOf<T>).value().template as<T>();
  }

  /// A name may hold spaces.
  std::string_view restOfLine() {
    const std::size_t start = in_.position();
    in_.seek(std::min(text_.find_first_of("\r\n{", start), text_.size()));
    return text_.substr(start, in_.position() - start);
  }

  void readOffset() {
    in_.expect('{');
    expect("OFFSET");
    scene_.set("translation", get<Vec3f>());
  }

  void readJoint(std::string_view field) {
    scene_.offset = in_.position();
    const auto nesting = builder_.nest(scene_.offset);
    const std::string name = joints_.emplace_back(scene_.uniqueName(restOfLine()));
    scene_.begin("HAnimJoint", name, field);
    scene_.set("name", name);
    readOffset();
    if (in_.take("CHANNELS")) readChannels(name);
    while (!in_.take('}')) {
      if (in_.take("JOINT")) {
        readJoint("children");
      } else if (in_.take("End")) {
        scene_.offset = in_.position();
        restOfLine();
        scene_.begin("HAnimSite", scene_.uniqueName(name + "_end"));
        readOffset();
        in_.expect('}');
        scene_.end();
      } else {
        in_.unexpected("JOINT, End Site or '}'");
      }
    }
    scene_.end();
  }

  void readChannels(const std::string& joint) {
    const std::size_t at = in_.offset();
    const auto count = get<std::int32_t>();
    if (count < 0 || count > 9) throw SyntaxError(at, "a joint has from 0 to 9 channels");
    names_ += joint + ' ';
    channels_ += std::to_string(count) + ' ';
    for (int i = 0; i < count; ++i) {
      const std::string_view word = in_.peekWord();
      const bool isChannel =
          word.find_first_of("XYZ") == 0 &&
          (word.substr(1) == "position" || word.substr(1) == "rotation" || word.substr(1) == "scale");
      if (!isChannel) in_.unexpected("a channel, such as Xposition or Zrotation");
      channels_.append(in_.token()) += ' ';
    }
    channelCount_ += static_cast<std::uint64_t>(count);
  }

  void readMotion() {
    expectLabel("Frames");
    const std::size_t framesAt = in_.offset();
    const auto frames = get<std::int32_t>();
    expect("Frame");
    expectLabel("Time");
    const std::size_t timeAt = in_.offset();
    const auto frameTime = get<double>();
    if (frameTime <= 0 && frames > 1) throw SyntaxError(timeAt, "the Frame Time must be above 0");
    const Value values = in_.rest(FieldType::MFFloat).value();
    if (frames < 0 || values.size() != frames * channelCount_) {
      throw SyntaxError(framesAt,
                        fmt::format("{} frames of {} channels do not make the {} numbers that follow", frames,
                                    channelCount_, values.size()));
    }
    scene_.set("joints", names_);
    scene_.set("channels", channels_);
    scene_.set("frameDuration", frameTime);
    scene_.set("loop", true);
    scene_.set("values", values.view<float>());
  }

  std::string_view text_;
  Scanner in_;
  Builder& builder_;
  SceneWriter scene_;
  std::vector<std::string> joints_;
  std::string names_, channels_;
  std::uint64_t channelCount_ = 0;
};

}  // namespace

void readBvh(std::string_view text, Builder& builder) { BvhReader(text, builder).read(); }

}  // namespace x3flow
