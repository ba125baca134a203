#pragma once

// Every file of a game reads this header, so it leaves out those that only tools need and that are slow to compile:
// flat_fields.hpp, path.hpp, read_log.hpp, type_registry.hpp and value_array.hpp.

#include <shoal/core/check.hpp>
#include <shoal/core/component_kind.hpp>
#include <shoal/core/float_mode.hpp>
#include <shoal/core/function.hpp>
#include <shoal/core/hash.hpp>
#include <shoal/core/input_file.hpp>
#include <shoal/core/object_pool.hpp>
#include <shoal/core/output_file.hpp>
#include <shoal/core/reflect.hpp>
#include <shoal/core/result.hpp>
#include <shoal/core/suggest.hpp>
#include <shoal/core/type_info.hpp>
#include <shoal/core/version.hpp>
#include <shoal/core/warning.hpp>
