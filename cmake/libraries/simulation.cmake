# The libraries that a build without graphics needs.

library(glm ${glm} HEADERS .)
library(toml ${tomlplusplus} HEADERS include)
library(json ${nlohmann-json3} HEADERS single_include)
library(cli11 ${cli11} HEADERS include)
library(utf8 ${utfcpp} HEADERS source)
library(stb ${libstb} HEADERS .)
library(miniaudio ${miniaudio} HEADERS .)

library(fmt ${fmtlib} HEADERS include SOURCES src/format.cc)
library(highway ${highway} HEADERS . SOURCES hwy/abort.cc hwy/aligned_allocator.cc hwy/per_target.cc hwy/targets.cc)
library(zstd ${libzstd} HEADERS lib SOURCES lib/common/*.c lib/compress/*.c lib/decompress/*.c DEFINES ZSTD_DISABLE_ASM)
library(meshoptimizer ${meshoptimizer} HEADERS src SOURCES src/*.cpp)
library(ogg ${libogg} HEADERS include ${made}/ogg SOURCES src/*.c)
library(vorbisfile ${libvorbis} HEADERS include ${libogg}/include ${made}/ogg SOURCES lib/*.c
        BUT "/(barkmel|psytune|tone|vorbisenc)\\.c$" LINKS ogg)
target_include_directories(vorbisfile PRIVATE ${libvorbis}/lib)
block()
    set(INCLUDE_STDINT_H 1)
    foreach(header INTTYPES SYS_TYPES)
        set(INCLUDE_${header}_H 0)
    endforeach()
    foreach(bits 16 32 64)
        set(SIZE${bits} int${bits}_t)
        set(USIZE${bits} uint${bits}_t)
    endforeach()
    configure_file(${libogg}/include/ogg/config_types.h.in ${made}/ogg/ogg/config_types.h @ONLY)
endblock()

# Debian keeps Recast's headers in a folder of this name.
file(COPY ${recastnavigation}/Recast/Include/ DESTINATION ${made}/recast/recastnavigation)
library(recast ${recastnavigation} HEADERS ${made}/recast Recast/Include SOURCES Recast/Source/*.cpp)

# Shoal decodes images itself, so tinygltf's own decoder is never called. Its header assumes that one is there.
file(CONFIGURE OUTPUT ${made}/tinygltf.cpp CONTENT [[
#define STB_IMAGE_STATIC
#define STB_IMAGE_WRITE_STATIC
#define STBI_ONLY_PNM
#include <tiny_gltf.cc>
]])
library(tinygltf ${tinygltf} HEADERS . SOURCES ${made}/tinygltf.cpp LINKS json stb)
target_include_directories(tinygltf PRIVATE ${nlohmann-json3}/single_include/nlohmann)

set(features "")
foreach(feature POINT_CLOUD_COMPRESSION MESH_COMPRESSION NORMAL_ENCODING STANDARD_EDGEBREAKER PREDICTIVE_EDGEBREAKER
                BACKWARDS_COMPATIBILITY)
    string(APPEND features "#define DRACO_${feature}_SUPPORTED\n")
endforeach()
file(CONFIGURE OUTPUT ${made}/draco/draco/draco_features.h CONTENT "${features}")
set(folders attributes compression compression/* compression/*/* core mesh metadata point_cloud)
list(TRANSFORM folders REPLACE ".+" "src/draco/\\0/*.cc")
library(draco ${draco} HEADERS src ${made}/draco SOURCES ${folders}
        BUT "(_test|encod|_builder|mesh_(are_equivalent|cleanup|features|splitter|stripifier|utils))[^/]*$")

library(zlib ${zlib} HEADERS . SOURCES adler32.c compress.c crc32.c deflate.c inf*.c trees.c zutil.c)
library(spng ${libspng} HEADERS spng SOURCES spng/spng.c DEFINES SPNG_DISABLE_OPT LINKS zlib)
target_compile_definitions(spng PUBLIC SPNG_STATIC)

block()
    set(JPEG_LIB_VERSION 62)
    set(VERSION 2.1.5)
    set(LIBJPEG_TURBO_VERSION_NUMBER 2001005)
    set(BITS_IN_JSAMPLE 8)
    set(MEM_SRCDST_SUPPORTED 1)
    set(D_ARITH_CODING_SUPPORTED 1)
    set(INLINE inline)
    set(SIZE_T ${CMAKE_SIZEOF_VOID_P})
    foreach(header jconfig jconfigint jversion)
        configure_file(${libjpeg-turbo}/${header}.h.in ${made}/jpeg/${header}.h)
    endforeach()
endblock()
library(jpeg ${libjpeg-turbo} HEADERS . ${made}/jpeg
        SOURCES jaricom.c jcomapi.c jd*.c jerror.c jidct*.c jmemmgr.c jmemnobs.c jquant?.c jsimd_none.c jutils.c
        BUT "(565|ext|-tj)\\.c$")

library(enet ${enet} HEADERS include SOURCES *.c DEFINES HAS_FCNTL HAS_POLL HAS_SOCKLEN_T
        LINKS $<$<BOOL:${WIN32}>:ws2_32$<SEMICOLON>winmm>)

if(WIN32)
    block()
        foreach(feature HAS_INTPTR_T HAVE__ATOI64 HAVE_ATOLL HAVE_CLOCK_GETTIME HAVE_GETENV HAVE_IN6ADDR_H HAVE_INTTYPES_H
                        HAVE_MALLOC HAVE_MALLOC_H HAVE_STDINT_H HAVE_STDLIB_H HAVE_STRERROR HAVE_STRING_H HAVE_SYS_STAT_H
                        HAVE_SYS_TYPES_H HAVE_UNISTD_H MAX_SMP MINGW_SUPPORT NO_DAEMONIZE ROLE_H1 ROLE_RAW ROLE_WS
                        WITH_CLIENT WITH_FILE_OPS WITH_HTTP_UNCOMMON_HEADERS WITH_NETWORK WITH_POLL WITH_SERVER
                        WITH_UDP WITH_UNIX_SOCK WITHOUT_EXTENSIONS)
            set(LWS_${feature} 1)
        endforeach()
        set(LWS_LIBRARY_VERSION 4.1.6)
        set(LWS_LOGGING_BITFIELD_CLEAR 0)
        set(LWS_LOGGING_BITFIELD_SET 0)
        foreach(header lws_config lws_config_private)
            configure_file(${libwebsockets}/cmake/${header}.h.in ${made}/websockets/${header}.h)
        endforeach()
    endblock()
    set(sources core/* core-net/* event-libs/poll/* misc/base64-decode misc/sha-1 plat/windows/* roles/h1/* roles/http/*
                roles/http/client/* roles/http/server/server roles/listen/* roles/pipe/* roles/raw-skt/* roles/ws/*
                system/system)
    list(TRANSFORM sources REPLACE ".+" "lib/\\0.c")
    library(websockets ${libwebsockets} HEADERS include ${made}/websockets
            SOURCES ${sources} win32port/win32helpers/gettimeofday.c DEFINES WINVER=0x0601 _WIN32_WINNT=0x0601
            BUT "(detailed-latency|dsh|minilex|resolv|sequencer|socks5-client|spawn|state|stats)\\.c$"
            LINKS psapi iphlpapi userenv ws2_32)
    set(folders . core core-net event-libs event-libs/poll plat/windows roles roles/h1 roles/http roles/ws
                ../win32port/win32helpers)
    list(TRANSFORM folders PREPEND ${libwebsockets}/lib/)
    target_include_directories(websockets PRIVATE ${folders})
else()
    library(websockets ${libwebsockets} HEADERS include)  # The browser's own take its place.
    target_link_libraries(websockets INTERFACE -lwebsocket.js)
endif()

file(COPY ${libsodium}/builds/msvc/version.h DESTINATION ${made}/sodium/sodium)
set(folders * */* */*/* */*/*/*)
list(TRANSFORM folders REPLACE ".+" "src/libsodium/\\0/*.c")
library(sodium ${libsodium} HEADERS src/libsodium/include src/libsodium/include/sodium ${made}/sodium ${made}/sodium/sodium
        SOURCES ${folders} DEFINES CONFIGURED NATIVE_LITTLE_ENDIAN)
target_compile_definitions(sodium PUBLIC SODIUM_STATIC)

# SQLite's one source file is made from its many by this machine's compiler and Tcl.
if(NOT EXISTS ${sqlite3}/amalgamation/sqlite3.c)
    file(MAKE_DIRECTORY ${sqlite3}/amalgamation)
    execute_process(COMMAND env -i PATH=/usr/bin:/bin sh -c "../configure --disable-tcl && make sqlite3.c"
                    WORKING_DIRECTORY ${sqlite3}/amalgamation OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
endif()
library(sqlite ${sqlite3}/amalgamation HEADERS . SOURCES sqlite3.c DEFINES SQLITE_OMIT_LOAD_EXTENSION SQLITE_OMIT_JSON)
