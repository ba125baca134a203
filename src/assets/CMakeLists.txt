shoal_module(assets baked_model.cpp color.cpp files.cpp mesh.cpp model.cpp validation.cpp
             animation/clip_baker.cpp animation/pose_error.cpp animation/rig.cpp animation/skeleton.cpp
             animation/skin_builder.cpp animation/skinning.cpp
             gltf/accessors.cpp gltf/animations.cpp gltf/draco.cpp gltf/gltf_file.cpp gltf/importer.cpp
             gltf/level_importer.cpp gltf/materials.cpp gltf/meshopt.cpp gltf/nodes.cpp gltf/primitives.cpp
             gltf/schema.cpp
             images/decoding.cpp images/jpeg.cpp images/png.cpp images/radiance.cpp)
