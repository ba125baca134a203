#include <shoal/assets.hpp>
#include <shoal/math.hpp>

#include "support/checks.hpp"

namespace {

using namespace shoal;

TEST(Meshes, EachIsClosedAndFacesOutwards) {
    const vec3 white(1);
    const std::tuple<Mesh, float, float> shapes[] = {{Mesh::cube(white), 1, 1},
                                                     {Mesh::sphere(white, 128), math::pi / 6, 1},
                                                     {Mesh::cylinder(white, 128), math::pi / 4, 1},
                                                     {Mesh::cone(white, 128), math::pi / 12, 1},
                                                     {Mesh::capsule(white, 128), math::pi * 5 / 12, 2},
                                                     {Mesh::plane(white), 0, 0}};
    for (const auto& [mesh, expected_volume, height] : shapes) {
        double volume = 0;
        for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
            const auto corner = [&, &of = mesh](std::size_t which) { return of.vertices.at(of.indices[i + which]); };
            const vec3 face =
                glm::cross(corner(1).position - corner(0).position, corner(2).position - corner(0).position);
            volume += glm::dot(corner(0).position, face) / 6;
            for (const std::size_t which : {0, 1, 2})
                ASSERT_GT(glm::dot(glm::normalize(face), corner(which).normal), 0.99F) << expected_volume;
        }
        EXPECT_NEAR(volume, expected_volume, 0.002);
        EXPECT_LT(glm::distance(mesh.bounds().high, vec3(0.5F, height / 2, 0.5F)), 1e-6F);
        EXPECT_LT(glm::distance(mesh.bounds().low, -mesh.bounds().high), 1e-6F);
    }
    EXPECT_EQ(Mesh::plane(white).vertices[0].normal, vec3(0, 1, 0));
    EXPECT_CHECK(Mesh::sphere(white, 2), "from 3 to 1024 sides");
    EXPECT_EQ(Mesh().bounds().size(), 0);
}

TEST(Mesh, SaysWhyItCannotBeDrawn) {
    Mesh mesh = Mesh::cube(vec3(1));
    EXPECT_TRUE(mesh.validate());
    mesh.indices.back() = 24;
    EXPECT_ERROR(mesh.validate(), "beyond its vertices");
    EXPECT_ERROR(Model{.mesh = mesh}.validate(), "beyond its vertices");
    EXPECT_ERROR((Texture{2, 2, {1, 2, 3}}.validate()), "does not fit");
}

TEST(BakedFrames, UnpackToThePosesOfTheirClips) {
    const Model arm = *load_model(SAMPLES "arm.gltf");
    std::vector<BakedVertex> unpacked(arm.baked_vertex_count());
    arm.unpack_frames(unpacked);
    const std::size_t second_clip = arm.clips.at(0).times.size() * arm.mesh.vertices.size();
    const Mesh posed = arm.pose(1, 0);
    for (std::size_t i = 0; i < posed.vertices.size(); ++i)
        EXPECT_EQ(unpacked.at(second_clip + i).position, posed.vertices[i].position);
    EXPECT_CHECK(arm.unpack_frames({}), "cannot unpack");
}

}  // namespace
