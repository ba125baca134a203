#pragma once

#include <shoal/audio/speaker.hpp>
