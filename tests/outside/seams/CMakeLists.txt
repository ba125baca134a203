cmake_minimum_required(VERSION 3.25)
project(seams LANGUAGES CXX)

find_package(shoal 1.0 REQUIRED COMPONENTS ${COMPONENTS})

# Each program is there if the test has asked for its modules.
function(program name source)
    foreach(module IN LISTS ARGN)
        if(NOT module IN_LIST COMPONENTS)
            return()
        endif()
    endforeach()
    add_executable(${name} ${source})
    list(TRANSFORM ARGN PREPEND shoal::)
    target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

set(examples ../../../examples)
program(swirl ${examples}/swirl.cpp runner)
program(render_pass ${examples}/render_pass.cpp render)
program(debugger_tab ${examples}/debugger_tab.cpp debugger)
program(subcommand ${examples}/subcommand.cpp runner)
program(transport ${examples}/transport.cpp net)
program(tag ${examples}/tag.cpp runner net)
program(block_server ${examples}/blocks.cpp hexworld)

# The two sides of the glue meet only in the program, and in the order that suits a linker least.
if(hexworld IN_LIST COMPONENTS AND render IN_LIST COMPONENTS)
    add_library(land STATIC land.cpp)
    target_link_libraries(land PRIVATE shoal::hexworld)
    add_executable(block_game block_game.cpp)
    target_link_libraries(block_game PRIVATE land shoal::render)
endif()
