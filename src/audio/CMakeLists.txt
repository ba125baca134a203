set(device no_device.cpp)
if(SHOAL_GRAPHICS)
    set(device sdl_device.cpp)
endif()
shoal_module(audio ${device} plugin.cpp speaker.cpp speaker_state.cpp synthesis.cpp
             files/decoder.cpp files/miniaudio.cpp files/sound.cpp files/sound_asset.cpp files/vorbis.cpp
             mixing/mixer.cpp mixing/stream.cpp mixing/voice.cpp
             sources/scene_sounds.cpp sources/source_player.cpp)
# It holds the whole library, with its macros.
set_property(SOURCE files/miniaudio.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
# The FLAC decoder's predictor overflows on a damaged file, which is harmless if it wraps.
set_source_files_properties(files/miniaudio.cpp PROPERTIES COMPILE_OPTIONS -fwrapv SKIP_PRECOMPILE_HEADERS ON)
if(SHOAL_SANITIZE)
    # In a damaged FLAC, a seek may convert a NaN to its next guess at an offset. It clamps the guess before any use.
    set_property(SOURCE files/miniaudio.cpp APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=float-cast-overflow)
endif()
