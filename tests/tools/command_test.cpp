#include "tests/support/support.hpp"
#include "tools/command/vectors.hpp"

#include <hwy/targets.h>

namespace x3flow::test {
namespace {

const std::string scenes = X3FLOW_SOURCE "/scenes/";

struct Ramp {
  Outcome run(std::vector<std::string> options) {
    options.insert(options.begin(), {"run", scene, "--fps", "2"});
    return command(options);
  }

  ScratchFolder folder;
  std::string scene = folder.write("ramp.wrl", R"(#VRML V2.0 utf8
    DEF T TimeSensor { loop TRUE cycleInterval 2 } DEF P PositionInterpolator { key [ 0 1 ] keyValue [ 0 0 0, 4 0 -2 ] }
    ROUTE T.fraction_changed TO P.set_fraction)");
};

TEST_CASE_FIXTURE(Ramp, "run prints the events of the ROUTEs' ends, through the frame at --until") {
  CHECK(run({"--until", "0.5"}).out ==
        "  0.0000  T.fraction_changed  0\n  0.5000  T.fraction_changed  0.25\n");
  CHECK(run({"--until", "0.5", "--watch", "P.value*", "--format", "jsonl"}).out ==
        "{\"t\":0,\"field\":\"P.value_changed\",\"value\":[0,0,0]}\n{\"t\":0.5,\"field\":\"P.value_changed\","
        "\"value\":[1,0,-0.5]}\n");
  CHECK(run({"--until", "0", "--watch", "T.isActive", "--format", "csv"}).out ==
        "t,field,value\n0,T.isActive,TRUE\n");
}

TEST_CASE_FIXTURE(Ramp, "--at prints values after the first frame at or after each time") {
  CHECK(
      run({"--at", "0.3,1", "--watch", "T.fraction_changed", "--watch", "P.key", "--format", "jsonl"}).out ==
      "{\"t\":0.3,\"values\":{\"T.fraction_changed\":0.25,\"P.key\":[0,1]}}\n"
      "{\"t\":1,\"values\":{\"T.fraction_changed\":0.5,\"P.key\":[0,1]}}\n");
}

TEST_CASE_FIXTURE(Ramp, "CSV quotes the values that hold commas, and no others") {
  CHECK(run({"--at", "1", "--watch", "P.value_changed", "--watch", "P.keyValue", "--format", "csv"}).out ==
        "t,field,value\n1,P.value_changed,2 0 -1\n1,P.keyValue,\"[0 0 0, 4 0 -2]\"\n");
}

#if HWY_ARCH_X86
TEST_CASE("the command finds the vector instructions that Highway does, up to a limit") {
  const std::int64_t found = hwy::SupportedTargets();
  CHECK(x3flow::command::targetsUpTo("avx512") == (found & (HWY_SSE4 | HWY_AVX2 | HWY_AVX3)));
  CHECK(x3flow::command::targetsUpTo("avx2") == (found & (HWY_SSE4 | HWY_AVX2)));
  CHECK(x3flow::command::targetsUpTo("sse4") == (found & HWY_SSE4));
}

TEST_CASE_FIXTURE(Ramp, "X3FLOW_VECTORS takes the name of an instruction set") {
  const auto under = [&](const char* widest) {
    setenv("X3FLOW_VECTORS", widest, 1);
    const Outcome outcome = run({"--at", "1", "--watch", "P.value_changed"});
    unsetenv("X3FLOW_VECTORS");
    return outcome.out + outcome.err;
  };
  CHECK(under("sse4") == "  1.0000  P.value_changed  2 0 -1\n");
  CHECK(under("avx") == "x3flow: error: X3FLOW_VECTORS must be sse4, avx2 or avx512\n");
}
#endif

TEST_CASE_FIXTURE(Ramp, "bad usage and bad input exit with 2, and print no result") {
  const std::vector<std::vector<std::string>> faults{
      {"--until", "nan"}, {"--until", "1e300"},   {"--at", "1,-1"},     {"--format", "xml"},
      {"--watch", "Q.*"}, {"--events", "absent"}, {"--max-depth", "0"}, {"--frobnicate"}};
  for (const std::vector<std::string>& options : faults) {
    const Outcome outcome = run(options);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    CHECK(has(outcome.err, ": error: "));
  }
  CHECK(command({}).status == 2);
  CHECK(command({"run", scene, "--fps", "0"}).status == 2);
}

TEST_CASE_FIXTURE(Ramp, "-o replaces a file only with a whole result") {
  const std::string output = folder.write("out.txt", "old");
  CHECK(run({"-o", output, "--watch", "Nothing.here"}).status == 2);
  CHECK(readFile(output) == "old");
  CHECK(run({"-o", output, "--until", "0"}).status == 0);
  CHECK(readFile(output) == "  0.0000  T.fraction_changed  0\n");
  CHECK(folder.fileCount() == 2);
  CHECK(has(run({"-o", scene}).err, "would overwrite the input"));
  CHECK(has(
      command({"run", folder.write("outer.wrl", "#VRML V2.0 utf8\nInline { url \"ramp.wrl\" }"), "-o", scene})
          .err,
      "would overwrite the input"));
  CHECK(has(run({"-o", folder / "absent/out.txt"}).err, "cannot write"));
  CHECK(has(run({"-o", "/dev/full"}).err, "No space left"));
}

TEST_CASE("a scene's names and strings stay text in every format") {
  ScratchFolder folder;
  const std::string scene = folder.write(
      "odd.x3d", "<X3D><Scene><WorldInfo DEF='=1+1' title='=A1,&quot;\xE9&#10;&#27;'/></Scene></X3D>");
  const auto print = [&](const char* format) {
    return command({"run", scene, "--at", "0", "--watch", "*.title", "--format", format}).out;
  };
  CHECK(print("csv") == "t,field,value\n0,'=1+1.title,\"\"\"=A1,\\\"\"\xE9\n\x1B\"\"\"\n");
  CHECK(print("jsonl") == R"({"t":0,"values":{"=1+1.title":"=A1,\"\u00e9\u000a\u001b"}})"
                          "\n");
  CHECK(print("text") == "  0.0000  =1+1.title  \"=A1,\\\"\xE9\\n\\x1b\"\n");
}

TEST_CASE_FIXTURE(Ramp, "bench counts the events that ROUTEs carry") {
  const Outcome outcome = command({"bench", scene, "--frames", "7"});
  CHECK(outcome.out.starts_with("{\"load_ms\":"));
  CHECK(outcome.out.ends_with(",\"events\":7}\n"));
}

TEST_CASE("nodes lists the types and says which have behaviour") {
  const std::string all = command({"nodes"}).out;
  CHECK(has(all, "\nTimeSensor                        sends events\n"));
  CHECK(has(all, "\nBox                               no behaviour"));
  CHECK(has(command({"nodes", "ScalarDamper"}).out,
            "  inputOutput     SFTime       tau                       0.3\n"));
  CHECK(command({"nodes", "TimeSenser"}).err ==
        "x3flow: error: there is no node type 'TimeSenser'; did you mean TimeSensor?\n");
}

TEST_CASE("every example scene has a test, and nothing for check to find") {
  std::vector<std::string> arguments{"check"};
  for (const auto& entry : std::filesystem::directory_iterator(scenes)) {
    const std::string extension = entry.path().extension();
    if (extension == ".x3test" || extension == ".trace" || extension == ".events") continue;
    CHECK(exists(std::filesystem::path(entry.path()).replace_extension(".x3test")));
    arguments.push_back(entry.path());
  }
  CHECK(command(arguments).out.starts_with("0 faults and 0 notes in "));
}

}  // namespace
}  // namespace x3flow::test
