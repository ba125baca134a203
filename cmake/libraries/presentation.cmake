# The libraries for a window, text and sound.

library(unibreak ${libunibreak} HEADERS src SOURCES src/linebreak*.c src/unibreak*.c src/eastasianwidthdef.c)
library(harfbuzz ${harfbuzz} HEADERS src SOURCES src/harfbuzz.cc DEFINES HB_MINI HB_NO_BUFFER_SERIALIZE HB_NO_COLOR HB_NO_DRAW HB_NO_MATH)
target_compile_options(harfbuzz PRIVATE -Os -fno-exceptions -fno-rtti)

file(CONFIGURE OUTPUT ${made}/freetype/modules.h CONTENT [[
FT_USE_MODULE(FT_Module_Class, autofit_module_class)
FT_USE_MODULE(FT_Driver_ClassRec, tt_driver_class)
FT_USE_MODULE(FT_Driver_ClassRec, cff_driver_class)
FT_USE_MODULE(FT_Module_Class, psaux_module_class)
FT_USE_MODULE(FT_Module_Class, pshinter_module_class)
FT_USE_MODULE(FT_Module_Class, sfnt_module_class)
FT_USE_MODULE(FT_Renderer_Class, ft_smooth_renderer_class)
]])
set(sources autofit/autofit base/ftbase base/ftbitmap base/ftdebug base/ftinit base/ftmm base/ftsystem cff/cff gzip/ftgzip
            psaux/psaux pshinter/pshinter sfnt/sfnt smooth/smooth truetype/truetype)
list(TRANSFORM sources REPLACE ".+" "src/\\0.c")
library(freetype ${freetype} HEADERS include SOURCES ${sources} LINKS zlib
        DEFINES FT2_BUILD_LIBRARY FT_CONFIG_OPTION_SYSTEM_ZLIB FT_CONFIG_MODULES_H="${made}/freetype/modules.h")

# SDL comes with a configuration header for each platform, by which its sources leave themselves out.
set(folders . atomic audio audio/disk audio/dummy cpuinfo events file haptic haptic/dummy hidapi joystick joystick/dummy
            joystick/virtual libm locale misc power render render/opengl render/opengles2 render/software sensor
            sensor/dummy stdlib thread timer video video/dummy video/yuv2rgb)
if(WIN32)
    list(APPEND folders audio/directsound audio/wasapi audio/winmm core/windows filesystem/windows haptic/windows
                joystick/hidapi joystick/windows loadso/windows locale/windows misc/windows power/windows render/direct3d
                render/direct3d11 render/direct3d12 sensor/windows thread/windows timer/windows video/windows dynapi)
    set(more src/thread/generic/SDL_syscond.c)
    # SDL's configuration takes any Windows SDK of this age to have Windows.Gaming.Input, which MinGW-w64 10 lacks.
    file(READ ${libsdl2}/include/SDL_config_windows.h config)
    string(REGEX REPLACE "#define (HAVE_WINDOWS_GAMING_INPUT_H|SDL_JOYSTICK_WGI)" "#undef \\1 //" config "${config}")
    file(CONFIGURE OUTPUT ${libsdl2}/include/SDL_config_windows.h CONTENT "${config}" @ONLY NEWLINE_STYLE LF)
    set(links gdi32 imm32 ole32 oleaut32 setupapi uuid version winmm)
else()
    list(APPEND folders audio/emscripten filesystem/emscripten joystick/emscripten loadso/dlopen locale/emscripten
                misc/emscripten power/emscripten thread/generic timer/unix video/emscripten)
    set(more "")
    set(links "")
endif()
list(TRANSFORM folders REPLACE ".+" "src/\\0/*.c")
library(sdl ${libsdl2} HEADERS include SOURCES ${folders} ${more} LINKS ${links})
target_include_directories(sdl PRIVATE ${libsdl2}/src/video/khronos ${libsdl2}/src/hidapi/hidapi)
target_compile_definitions(sdl PUBLIC SDL_MAIN_HANDLED)

if(WIN32)
    find_package(Python3 REQUIRED COMPONENTS Interpreter)
    if(NOT EXISTS ${made}/epoxy/epoxy/wgl_generated.h)
        file(COPY ${libepoxy}/include/epoxy DESTINATION ${made}/epoxy)
        file(TOUCH ${made}/epoxy/config.h)
        execute_process(COMMAND ${Python3_EXECUTABLE} src/gen_dispatch.py --header --source
                                --outputdir ${made}/epoxy/epoxy registry/gl.xml registry/wgl.xml
                        WORKING_DIRECTORY ${libepoxy} COMMAND_ERROR_IS_FATAL ANY)
    endif()
    library(epoxy ${libepoxy} HEADERS ${made}/epoxy ${libsdl2}/src/video/khronos
            SOURCES src/dispatch_common.c src/dispatch_wgl.c ${made}/epoxy/epoxy/*.c DEFINES ENABLE_EGL=0 ENABLE_GLX=0
            LINKS gdi32 opengl32)
    target_include_directories(epoxy PRIVATE ${libepoxy}/src)
    target_compile_options(epoxy PRIVATE -O1)
else()
    library(epoxy ${CMAKE_CURRENT_SOURCE_DIR} HEADERS webgl)
endif()

library(imgui ${imgui} HEADERS . SOURCES imgui*.cpp backends/imgui_impl_opengl3.cpp backends/imgui_impl_sdl.cpp
        BUT demo DEFINES $<$<BOOL:${EMSCRIPTEN}>:IMGUI_IMPL_OPENGL_ES3> LINKS sdl)
