#pragma once

namespace x3flow {

struct Program;

/// Fills in everything but the program's graph.
void compile(Program& program);

}  // namespace x3flow
