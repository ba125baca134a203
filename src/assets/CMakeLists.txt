shoal_module(assets baked_model.cpp mesh.cpp model.cpp validation.cpp animation/clip_baker.cpp animation/rig.cpp
             gltf/accessors.cpp gltf/gltf_file.cpp gltf/importer.cpp gltf/materials.cpp gltf/primitives.cpp
             gltf/schema.cpp gltf/skeleton.cpp images/decoding.cpp images/jpeg.cpp images/png.cpp)
