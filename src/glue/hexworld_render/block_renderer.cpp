#include "glue/hexworld_render/block_renderer.hpp"

#include <shoal/hexworld/plugin.hpp>
#include <shoal/jobs/timeline.hpp>

#include <algorithm>
#include <ranges>

#include "glue/hexworld_render/draw_throttle.hpp"

namespace shoal::detail {
namespace {

constexpr std::string_view blocks_glsl =
#include "blocks.glsl.inc"
    ;

/// The vertex numbers that each face takes, and the lattice that corners lie on. blocks.glsl has the same.
constexpr int vertices_per_face = 8;
constexpr glm::dvec3 corner_lattice{HexGrid::column_step / 2, 1, 0.5};

/// The index buffer has the triangles of as many sides as a section can have, and then of as many caps.
constexpr std::array<GLuint, 6> side_triangles{0, 1, 2, 0, 2, 3};
constexpr std::array<GLuint, 12> cap_triangles{0, 1, 2, 2, 3, 4, 4, 5, 0, 0, 2, 4};
constexpr GLuint max_side_faces = SectionFaces::max_sides;
constexpr GLuint max_cap_faces = SectionFaces::max_caps;

/// The faces to reserve for each chunk in range: half as many again as the generated landscape has.
constexpr std::uint32_t faces_per_chunk = 2400;

constexpr glm::dvec2 chunk_metres{HexGrid::chunk_side * HexGrid::column_step, HexGrid::chunk_side* HexGrid::row_step};

/// The bounding box of one or more sections of a chunk.
struct SectionBox {
    SectionBox(ivec2 chunk, int low_section, int sections) {
        const glm::dvec2 middle = (glm::dvec2(chunk) + 0.5) * chunk_metres - glm::dvec2(0.43, 0.75);
        half = glm::dvec3(chunk_metres.x / 2 + 0.5, sections * 8, chunk_metres.y / 2 + 0.3);
        center = glm::dvec3(middle.x, low_section * 16 + sections * 8, middle.y);
    }

    /// How far the box reaches from its centre along a direction.
    float reach(vec3 direction) const { return glm::dot(half, glm::abs(direction)); }

    bool touches(const CullingVolume& volume) const {
        return std::ranges::all_of(volume.planes(),
                                   [&](vec4 plane) { return glm::dot(plane, vec4(center, 1)) + reach(plane) >= 0; });
    }

    /// Whether any face in the box that looks towards `side` can face the camera.
    bool may_show(HexSide side, const RenderView& view) const {
        const vec3 normal = HexGrid::normal(side);
        return view.orthographic ? glm::dot(normal, view.forward) < 0
                                 : glm::dot(view.eye - center, normal) + reach(normal) > 0;
    }

    vec3 center;
    vec3 half;
};

const Viewpoint* nearest_seeing(const HexWorld& blocks, vec3 target) {
    const Viewpoint* nearest = nullptr;
    float least = INFINITY;
    for (const Viewpoint& each : blocks.viewpoints()) {
        const float distance = glm::length(blocks.grid().offset(target, each.position));
        if (!each.observer.sees || !(distance < least)) continue;
        nearest = &each;
        least = distance;
    }
    return nearest;
}

}  // namespace

Result<std::unique_ptr<BlockRenderer>> BlockRenderer::make(const HexWorld& blocks) {
    Result<gl::Program> opaque = gl::Program::compile({blocks_glsl});
    Result<gl::Program> translucent = gl::Program::compile({"#define TRANSLUCENT\n", blocks_glsl});
    if (!opaque || !translucent)
        return Error{"the graphics driver refused the blocks' shader: " +
                     (opaque ? translucent : opaque).error().message};
    return std::unique_ptr<BlockRenderer>(new BlockRenderer(blocks, *std::move(opaque), *std::move(translucent)));
}

BlockRenderer::BlockRenderer(const HexWorld& blocks, gl::Program opaque, gl::Program translucent)
    : meshes_(blocks), grid_(blocks.grid()), opaque_{std::move(opaque)}, translucent_{std::move(translucent)} {
    std::vector<GLuint> indices;
    const auto repeat = [&](std::span<const GLuint> triangles, GLuint faces) {
        for (GLuint face = 0; face < faces; ++face) {
            for (const GLuint vertex : triangles) indices.push_back(face * vertices_per_face + vertex);
        }
    };
    repeat(side_triangles, max_side_faces);
    repeat(cap_triangles, max_cap_faces);
    glBindVertexArray(array_);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLsizeiptr>(std::span(indices).size_bytes()), indices.data(),
                 GL_STATIC_DRAW);

    std::vector<vec4> colors;
    for (int number = 0; number < KindSet::capacity; ++number) {
        const KindDefinition& kind = blocks.kinds()[static_cast<BlockKind>(number)];
        colors.insert(colors.end(), {kind.color, kind.under});
    }
    std::vector<vec4> scale;
    for (int stop = 0; stop <= 8; ++stop) scale.emplace_back(BlockView::color(static_cast<float>(stop) / 8), 1);
    for (const DrawCommands* commands : {&opaque_, &translucent_}) {
        commands->program.use();
        commands->program.set("u_kinds", colors);
        commands->program.set("u_scale", scale);
    }
}

void BlockRenderer::update(const HexWorld& blocks, const RenderFrame& frame) {
    const World& world = frame.world;
    RenderStats& stats = frame.stats;
    Camera camera = frame.camera;
    opaque_.clear();
    translucent_.clear();
    const Viewpoint* const viewpoint = nearest_seeing(blocks, camera.target);
    // Over 10 million units out, a float cannot tell one block from the next.
    if (!viewpoint || !(glm::length(camera.target) + camera.distance < 1e7F)) return;

    const vec3 observer = camera.target + grid_.offset(camera.target, viewpoint->position);
    const ivec3 cell = grid_.cell_at(viewpoint->position);
    const vec3 lapped = observer - grid_.center(cell);
    const ivec2 lap = glm::round(glm::dvec2(lapped.x, lapped.z) / grid_.size());
    const auto* const streaming = world.try_singleton<Streaming>();
    {
        const Activity activity(world.jobs().timeline(), "hexworld.upload");
        const std::int64_t start = Timeline::now();
        set_range(grid_.chunk_of(cell) + lap * grid_.chunks, viewpoint->observer.radius);
        upload(!streaming || streaming->waits ? SIZE_MAX : std::size_t{1024} * std::max(streaming->upload_kib, 1),
               stats);
        stats.block_upload_ms = static_cast<float>(Timeline::now() - start) * 1e-6F;
    }
    cull(frame.view);

    const vec3 back = camera.distance * camera.axes()[2];
    eye_ = glm::dvec3(camera.target) + glm::dvec3(back);
    camera.target = -back;
    eye_relative_to_clip_ =
        camera.world_to_clip(static_cast<float>(frame.viewport.z) / static_cast<float>(frame.viewport.w));
    // Wherever the observer is in its chunk, the range reaches about so far. A radius of 0 shows that chunk whole.
    const glm::dvec2 reach = chunk_metres * (radius_ > 0 && !blocks.view().cut_away ? radius_ - 0.4 : 1e6);
    fade_ = glm::dvec4(observer.x - eye_.x, observer.z - eye_.z, 1.0 / reach);
}

void BlockRenderer::set_range(ivec2 middle, int radius) {
    if (radius != radius_) {
        range_.clear();
        for (int z = -radius; z <= radius; ++z) {
            for (int x = -radius; x <= radius; ++x) {
                if (BlockObserver{radius}.in_range({x, z})) range_.emplace_back(x, z);
            }
        }
        std::ranges::sort(range_, {},
                          [](ivec2 away) { return std::tuple(away.x * away.x + away.y * away.y, away.x, away.y); });
        faces_.reserve(faces_per_chunk * std::min(static_cast<int>(range_.size()), grid_.chunk_count()));
    } else if (middle == middle_) {
        return;
    }
    middle_ = middle;
    radius_ = radius;
    faces_.evict([&](int chunk) {
        const ivec2 ahead = grid_.wrap_chunk(grid_.chunk_at_index(chunk) - middle);
        return !BlockObserver{radius + 1}.in_range(glm::min(ahead, grid_.chunks - ahead));
    });
}

void BlockRenderer::upload(std::size_t budget, RenderStats& stats) {
    std::size_t sent = 0;
    stats.block_radius = static_cast<float>(radius_);
    for (const ivec2 away : range_) {
        const int number = grid_.chunk_index(middle_ + away);
        const FaceBuffer::Chunk* const entry = faces_.find(number);
        if (meshes_.version(number) > (entry ? entry->version : 0) && sent < budget) {
            sent += faces_.upload(meshes_, number);
        } else if (!entry) {
            stats.block_radius = std::min(stats.block_radius, std::max(glm::length(vec2(away)) - 1, 0.0F));
        }
    }
    stats.uploaded += sent;
}

void BlockRenderer::cull(const RenderView& view) {
    struct Seen {
        ivec2 lap;
        const FaceBuffer::Section* part;
        vec3 to_eye;
    };
    constexpr int first_translucent = SectionFaces::first_translucent_group;
    std::vector<Seen> translucent;
    for (const ivec2 away : range_) {
        const ivec2 chunk = middle_ + away;
        const FaceBuffer::Chunk* const entry = faces_.find(grid_.chunk_index(chunk));
        if (!entry || !meshes_.shows(chunk) || !SectionBox(chunk, 0, HexGrid::sections).touches(view.frustum)) continue;
        const ivec2 lap = (chunk - grid_.wrap_chunk(chunk)) / grid_.chunks;
        // Sections go from the top down, since the ground hides the caves.
        for (int section = HexGrid::sections - 1; section >= 0; --section) {
            const FaceBuffer::Section& part = entry->sections[section];
            const SectionBox box(chunk, section, 1);
            if (part.starts.back() == 0 || !box.touches(view.frustum)) continue;
            for (int group = 0; group < first_translucent; ++group) {
                if (box.may_show(static_cast<HexSide>(group), view)) opaque_.add(lap, part, group);
            }
            if (part.starts[first_translucent] != part.starts.back())
                translucent.push_back({lap, &part, view.eye - box.center});
        }
    }
    // Translucent sections go from far to near, and within each, first the faces that look away.
    std::ranges::sort(translucent, std::greater(), [](const Seen& seen) { return glm::dot(seen.to_eye, seen.to_eye); });
    for (const Seen& seen : translucent) {
        for (const bool facing : {false, true}) {
            for (const HexSide side : HexGrid::sides) {
                if ((glm::dot(HexGrid::normal(side), seen.to_eye) > 0) == facing)
                    translucent_.add(seen.lap, *seen.part, first_translucent + static_cast<int>(side));
            }
        }
    }
}

void BlockRenderer::DrawCommands::clear() {
    laps.clear();
    counts.clear();
    index_offsets.clear();
    base_vertices.clear();
}

void BlockRenderer::DrawCommands::add(ivec2 lap, const FaceBuffer::Section& section, int group) {
    const int faces = section.starts[group + 1] - section.starts[group];
    if (faces == 0) return;
    const bool are_caps = group % 8 >= 6;
    const int indices = static_cast<int>(are_caps ? cap_triangles.size() : side_triangles.size());
    const void* const index_offset =
        reinterpret_cast<const void*>(are_caps ? sizeof side_triangles * max_side_faces : 0);
    const auto base = static_cast<GLint>(vertices_per_face * (section.first + section.starts[group]));
    if (laps.empty() || laps.back().offset != lap) {
        laps.push_back({lap, counts.size()});
    } else if (index_offsets.back() == index_offset &&
               base_vertices.back() + counts.back() / indices * vertices_per_face == base &&
               base_vertices.back() >= static_cast<GLint>(vertices_per_face * section.first)) {
        counts.back() += faces * indices;
        return;
    }
    counts.push_back(faces * indices);
    index_offsets.push_back(index_offset);
    base_vertices.push_back(base);
}

void BlockRenderer::draw(const DrawCommands& commands, RenderStats& stats) const {
    if (commands.laps.empty()) return;
    glBindVertexArray(array_);
    faces_.bind();
    commands.program.use();
    commands.program.set("u_away_to_clip", eye_relative_to_clip_);
    commands.program.set("u_range", fade_);
    const glm::dvec3 eye_cell = glm::floor(eye_ / corner_lattice);
    commands.program.set("u_eye_rest", vec3(eye_ - eye_cell * corner_lattice));
    DrawThrottle throttle;
    for (std::size_t i = 0; i < commands.laps.size(); ++i) {
        const auto& [offset, first] = commands.laps[i];
        const ivec2 cells = offset * grid_.cells();
        commands.program.set("u_eye_cell", ivec3(eye_cell) - ivec3(2 * cells.x, 0, 3 * cells.y));
        const std::size_t end = i + 1 < commands.laps.size() ? commands.laps[i + 1].first : commands.counts.size();
        for (std::size_t from = first, to = first; from < end; from = to) {
            while (to < end && throttle.has_room()) throttle.add(commands.counts[to++] / 3);
            glMultiDrawElementsBaseVertex(GL_TRIANGLES, &commands.counts[from], GL_UNSIGNED_INT,
                                          &commands.index_offsets[from], static_cast<GLsizei>(to - from),
                                          &commands.base_vertices[from]);
            ++stats.draws;
            throttle.wait_if_full();
        }
    }
    for (const GLsizei count : commands.counts) stats.triangles += count / 3;
}

}  // namespace shoal::detail
