add_compile_options(${SHOAL_PROGRAM_FLAGS})

# Each example checks its own result, and is a test.
function(shoal_example name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ARGUMENTS")
    add_executable(example_${name} ${name}.cpp)
    target_link_libraries(example_${name} PRIVATE ${arg_UNPARSED_ARGUMENTS})
    # Our own code turns this warning off, but a user's -Wextra must find none in the headers.
    target_compile_options(example_${name} PRIVATE -Wmissing-field-initializers)
    add_test(NAME example_${name} COMMAND example_${name} ${arg_ARGUMENTS}
             WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

shoal_example(entities shoal::ecs)
shoal_example(queries shoal::ecs)
shoal_example(systems shoal::app)
shoal_example(commands shoal::ecs)
shoal_example(kinds shoal::ecs)
shoal_example(aspects shoal::ecs)
shoal_example(groups shoal::ecs)
shoal_example(reactions shoal::ecs)
shoal_example(reflection shoal::ecs)
shoal_example(hierarchy shoal::transform)
shoal_example(pools shoal::pool)
shoal_example(jobs shoal::jobs)
shoal_example(neighbors shoal::spatial)
shoal_example(flock shoal::flock)
shoal_example(schools shoal::flock)
shoal_example(physics shoal::physics)
shoal_example(collisions shoal::physics)
shoal_example(blocks shoal::hexworld)
shoal_example(scenes shoal::scene)
shoal_example(saves shoal::scene)
shoal_example(tag shoal::net)
shoal_example(models shoal::assets ARGUMENTS ${PROJECT_SOURCE_DIR}/tests/assets/samples/arm.gltf wave)

shoal_example(simd_kernel shoal::ecs shoal::kernels)
target_include_directories(example_simd_kernel PRIVATE .)  # Highway includes the file again, by its name.

if(SHOAL_GRAPHICS)
    shoal_example(window shoal::debugger)
    shoal_example(drawing shoal::render ARGUMENTS ${PROJECT_SOURCE_DIR}/tests/assets/samples/arm.gltf wave)
    shoal_example(sounds shoal::audio)
    set_tests_properties(example_sounds PROPERTIES ENVIRONMENT SDL_AUDIODRIVER=dummy)
    shoal_example(tutorial shoal::render shoal::spatial ARGUMENTS check)
    set_tests_properties(example_window example_drawing example_tutorial
                         PROPERTIES ENVIRONMENT "SDL_VIDEODRIVER=offscreen;ASAN_OPTIONS=detect_leaks=0")
endif()
