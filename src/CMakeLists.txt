find_package(Threads REQUIRED)
find_package(glm CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)

shoal_module(core SOURCES catalog.cpp check.cpp input_file.cpp loan_ledger.cpp output_file.cpp pages.cpp reflect.cpp
                          suggest.cpp text.cpp type_info.cpp)
target_include_directories(shoal_core PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_features(shoal_core PUBLIC cxx_std_20)
target_compile_definitions(shoal_core PUBLIC SHOAL_CHECKS=$<OR:$<CONFIG:Debug>,$<BOOL:${SHOAL_CHECKS}>>)
# A fused multiply-add rounds once where a multiply and an add round twice, and not every processor has one.
target_compile_options(shoal_core PUBLIC -ffp-contract=off)

shoal_module(jobs USES core PRIVATE Threads::Threads
             SOURCES job_graph.cpp job_system.cpp scheduler.cpp scratch.cpp threads.cpp timeline.cpp)

shoal_module(math USES core SOURCES random.cpp rotation.cpp trig.cpp)
target_link_libraries(shoal_math PUBLIC glm::glm)

# Link shoal::kernels to write kernels of your own. The definitions make sure that a one-lane scalar version is built,
# whatever the compiler and its -march.
add_library(shoal_kernels INTERFACE)
add_library(shoal::kernels ALIAS shoal_kernels)
target_link_libraries(shoal_kernels INTERFACE shoal::simd hwy::hwy)
set(highway_definitions HWY_COMPILE_ALL_ATTAINABLE HWY_BROKEN_EMU128=1)
target_compile_definitions(shoal_kernels INTERFACE ${highway_definitions})
shoal_module(simd USES core PRIVATE hwy::hwy SOURCES target.cpp)
target_compile_definitions(shoal_simd PRIVATE ${highway_definitions})

shoal_module(ecs USES jobs
             SOURCES access.cpp archetype.cpp archetypes.cpp bookmarks.cpp capture.cpp command_points.cpp commands.cpp
                     cursor.cpp editor.cpp editor_families.cpp editor_instances.cpp editor_parking.cpp
                     editor_queries.cpp entity_table.cpp event_channel.cpp group.cpp hooks.cpp journal.cpp playback.cpp
                     query_state.cpp references.cpp restore.cpp run_plan.cpp schedule.cpp schedule_order.cpp
                     shared_values.cpp singletons.cpp snapshot.cpp state_hash.cpp stopwatch.cpp storage.cpp world.cpp)

shoal_module(app USES ecs SOURCES app.cpp input.cpp rewinder.cpp settings.cpp)

shoal_module(transform USES app math simd PRIVATE shoal::kernels SOURCES debug_draw.cpp hierarchy.cpp kernels.cpp plugin.cpp)

shoal_module(pool USES app SOURCES plugin.cpp pool.cpp prefetch.cpp stock.cpp)

shoal_module(spatial USES jobs math simd PRIVATE shoal::kernels
             SOURCES cell_layout.cpp cell_sort.cpp kernels.cpp neighbor_grid.cpp)

shoal_module(flock USES spatial transform PRIVATE shoal::kernels
             SOURCES influence_kernels.cpp influences.cpp kernels.cpp plugin.cpp school.cpp settings.cpp)

shoal_module(physics USES transform PRIVATE shoal::kernels
             SOURCES bodies.cpp box_tree.cpp broad_phase.cpp cast.cpp contact_kernels.cpp curve_order.cpp drawing.cpp
                     gap.cpp joint_solver.cpp joints.cpp manifold.cpp narrow_phase.cpp plugin.cpp proxies.cpp sets.cpp
                     sleep.cpp solid.cpp solver.cpp space.cpp touches.cpp tree_kernels.cpp triangle_mesh.cpp
                     validation.cpp)

find_package(tomlplusplus CONFIG REQUIRED)
find_package(zstd CONFIG REQUIRED)
shoal_module(scene USES transform PRIVATE zstd::libzstd_shared
             SOURCES authoring.cpp bakers.cpp cast.cpp container.cpp deliver.cpp describe.cpp digests.cpp names.cpp
                     outline.cpp oven.cpp oven_spawners.cpp placing.cpp recorder.cpp recording.cpp replay.cpp save.cpp
                     save_contents.cpp save_reader.cpp save_writer.cpp scatter.cpp scene.cpp stored_types.cpp
                     toml_reader.cpp validation.cpp value_reader.cpp watcher.cpp)
# Its headers only: toml_reader.cpp compiles the parser with options of its own.
target_include_directories(shoal_scene SYSTEM PRIVATE
                           $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)
set_source_files_properties(scene/toml_reader.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

find_package(SQLite3 REQUIRED)
shoal_module(hexworld USES transform PRIVATE shoal::kernels SQLite::SQLite3 zstd::libzstd_shared
             SOURCES archive.cpp bodies.cpp census.cpp changes.cpp chunk_table.cpp codec.cpp database.cpp demand.cpp
                     file_lock.cpp grid.cpp kinds.cpp landscape.cpp lens.cpp mask_kernels.cpp mesher.cpp new_chunk.cpp
                     plugin.cpp rays.cpp revisions.cpp saver.cpp section.cpp streamer.cpp walking.cpp world.cpp
                     world_file.cpp
                     agents/agent.cpp agents/agent_plugin.cpp agents/environment.cpp agents/find_water.cpp
                     agents/minds.cpp
                     fairies/bodies_of_water.cpp fairies/fairy_plugin.cpp fairies/levelling.cpp fairies/nature.cpp
                     fairies/nature_kernels.cpp fairies/range.cpp fairies/site.cpp fairies/troop.cpp
                     fairies/visitor.cpp)

find_package(nlohmann_json CONFIG REQUIRED)
find_package(TinyGLTF CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(images REQUIRED IMPORTED_TARGET spng libturbojpeg)
shoal_module(assets USES scene PRIVATE nlohmann_json::nlohmann_json TinyGLTF::TinyGLTF PkgConfig::images
             SOURCES accessors.cpp baked_model.cpp clip_baker.cpp faults.cpp gltf_file.cpp gltf_materials.cpp
                     gltf_model.cpp gltf_primitive.cpp gltf_rig.cpp gltf_schema.cpp images.cpp mesh.cpp model.cpp
                     rig.cpp)

find_package(meshoptimizer CONFIG REQUIRED)
shoal_module(visual USES assets PRIVATE shoal::kernels meshoptimizer::meshoptimizer
             SOURCES assets.cpp batch.cpp batcher.cpp camera.cpp culling.cpp depth_sort.cpp forms.cpp geometry.cpp
                     kernels.cpp matrix_store.cpp playback.cpp plugin.cpp pose.cpp slot_list.cpp view.cpp)

pkg_check_modules(network REQUIRED IMPORTED_TARGET libenet libsodium)
shoal_module(net USES transform PRIVATE PkgConfig::network
             SOURCES client.cpp clock.cpp contract.cpp datagrams.cpp dialer.cpp display.cpp feed.cpp guest.cpp
                     handshake.cpp input_queue.cpp keys.cpp layout.cpp ledger.cpp line.cpp link.cpp lobby.cpp mail.cpp
                     past.cpp plain_text.cpp predictor.cpp records.cpp replicas.cpp rows.cpp screening.cpp server.cpp
                     server_options.cpp side.cpp socket.cpp values.cpp)

if(SHOAL_GRAPHICS)
    find_package(SDL2 CONFIG REQUIRED)
    shoal_module(audio USES core PRIVATE SDL2::SDL2 SOURCES mixer.cpp speaker.cpp)

    pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)
    pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
    pkg_check_modules(freetype REQUIRED IMPORTED_TARGET freetype2)
    shoal_module(render USES hexworld visual PRIVATE SDL2::SDL2 PkgConfig::epoxy PkgConfig::freetype PkgConfig::stb
                 SOURCES block_drawer.cpp camera_rig.cpp canvas.cpp devices.cpp face_store.cpp fonts.cpp gl.cpp
                         gl_card.cpp hud.cpp image.cpp plugin.cpp renderer.cpp screen.cpp surface_programs.cpp
                         surfaces.cpp targets.cpp uploads.cpp window.cpp)
    foreach(shader blocks common hooks hud line sky surface)
        shoal_embed_text(shoal_render render/shaders/${shader}.glsl)
    endforeach()

    pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
    shoal_module(debugger USES net physics pool render PRIVATE SDL2::SDL2 PkgConfig::imgui
                 SOURCES blocks_view.cpp entities_view.cpp entity_list.cpp field_editor.cpp gui.cpp input_queue.cpp
                         inspector.cpp memory_view.cpp net_view.cpp physics_view.cpp plugin.cpp profile.cpp
                         profile_view.cpp systems_view.cpp transport.cpp widgets.cpp)
endif()
