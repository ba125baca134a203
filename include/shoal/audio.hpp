#pragma once

#include <shoal/audio/plugin.hpp>
#include <shoal/audio/sound.hpp>
#include <shoal/audio/sound_source.hpp>
#include <shoal/audio/speaker.hpp>
#include <shoal/audio/synthesis.hpp>
