// x3flow's C++ API. A host's own nodes also need <x3flow/host_nodes.hpp>.
#pragma once

#include <x3flow/catalogue.hpp>
#include <x3flow/check.hpp>
#include <x3flow/diff.hpp>
#include <x3flow/instances.hpp>
#include <x3flow/load.hpp>
#include <x3flow/testing.hpp>
#include <x3flow/text.hpp>
#include <x3flow/timeline.hpp>
#include <x3flow/world.hpp>
