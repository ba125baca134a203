#pragma once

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
