# cmake -DPROGRAM=<file> -P shared_libraries.cmake: prints the shared libraries that a player's Linux cannot be expected to
# have, one on a line. The graphics driver uses zlib and zstd too, and must not get an older copy than its own.
cmake_minimum_required(VERSION 3.25)
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${PROGRAM} RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^(ld-linux|libSDL2|libglib|lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|z|zstd)\\.)")
foreach(library IN LISTS libraries)
    message(${library})
endforeach()
