#include "render/block_drawer.hpp"

#include <shoal/hexworld/plugin.hpp>
#include <shoal/transform/components.hpp>

#include <algorithm>
#include <ranges>

#include "render/pacer.hpp"

namespace shoal::detail {
namespace {

constexpr std::string_view blocks_glsl =
#include "shaders/blocks.glsl.inc"
    ;

/// As blocks.glsl has them.
constexpr int vertices_a_face = 8;
constexpr glm::dvec3 corner_lattice{HexGrid::column_step / 2, 1, 0.5};

/// The index buffer has the triangles of as many sides as a section can have, and then of as many caps.
constexpr std::array<GLuint, 6> side_triangles{0, 1, 2, 0, 2, 3};
constexpr std::array<GLuint, 12> cap_triangles{0, 1, 2, 2, 3, 4, 4, 5, 0, 0, 2, 4};
constexpr GLuint max_side_faces = 6 * hex::Section::volume;
constexpr GLuint max_cap_faces = 2 * hex::Section::volume;

/// Half as many again as the landscape has.
constexpr std::uint32_t faces_a_chunk = 2400;

constexpr glm::dvec2 chunk_metres{HexGrid::chunk_side * HexGrid::column_step, HexGrid::chunk_side* HexGrid::row_step};

/// Round the blocks of a section.
struct SectionBox {
    SectionBox(ivec2 chunk, int low_section, int sections) {
        const glm::dvec2 middle = (glm::dvec2(chunk) + 0.5) * chunk_metres - glm::dvec2(0.43, 0.75);
        half = glm::dvec3(chunk_metres.x / 2 + 0.5, sections * 8, chunk_metres.y / 2 + 0.3);
        center = glm::dvec3(middle.x, low_section * 16 + sections * 8, middle.y);
    }

    /// How far it reaches along a direction.
    float reach(vec3 direction) const { return glm::dot(half, glm::abs(direction)); }

    bool touches(const CullingVolume& volume) const {
        return std::ranges::all_of(volume.planes(),
                                   [&](vec4 plane) { return glm::dot(plane, vec4(center, 1)) + reach(plane) >= 0; });
    }

    bool may_show(HexSide side, const RenderView& view) const {
        const vec3 normal = HexGrid::normal(side);
        return view.orthographic ? glm::dot(normal, view.forward) < 0
                                 : glm::dot(view.eye - center, normal) + reach(normal) > 0;
    }

    vec3 center;
    vec3 half;
};

const Viewpoint* nearest_seeing(const hex::State& state, vec3 target) {
    const Viewpoint* nearest = nullptr;
    float least = INFINITY;
    for (const Viewpoint& each : state.streamer.demand().viewpoints()) {
        const float distance = glm::length(state.archive->grid().offset(target, each.position));
        if (!each.observer.sees || !(distance < least)) continue;
        nearest = &each;
        least = distance;
    }
    return nearest;
}

}  // namespace

Result<std::unique_ptr<BlockDrawer>> BlockDrawer::make(const HexWorld& blocks) {
    Result<gl::Program> opaque = gl::Program::compile({blocks_glsl});
    Result<gl::Program> translucent = gl::Program::compile({"#define TRANSLUCENT\n", blocks_glsl});
    if (!opaque || !translucent)
        return Error{"the graphics driver refused the blocks' shader: " +
                     (opaque ? translucent : opaque).error().message};
    return std::unique_ptr<BlockDrawer>(new BlockDrawer(blocks, *std::move(opaque), *std::move(translucent)));
}

BlockDrawer::BlockDrawer(const HexWorld& blocks, gl::Program opaque, gl::Program translucent)
    : world_(hex::State::watch(blocks)),
      grid_(blocks.grid()),
      opaque_{std::move(opaque)},
      translucent_{std::move(translucent)} {
    std::vector<GLuint> indices;
    const auto repeat = [&](std::span<const GLuint> triangles, GLuint faces) {
        for (GLuint face = 0; face < faces; ++face) {
            for (const GLuint vertex : triangles) indices.push_back(face * vertices_a_face + vertex);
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
    for (const Pass* pass : {&opaque_, &translucent_}) {
        pass->program.use();
        pass->program.set("u_kinds", colors);
        pass->program.set("u_scale", scale);
    }
}

void BlockDrawer::update(const World& world, const RenderView& view, float aspect, RenderStats& stats) {
    const hex::State& state = hex::State::of(world.singleton<HexWorld>());
    Camera camera = world.singleton<Camera>();
    opaque_.clear();
    translucent_.clear();
    const Viewpoint* const viewpoint = nearest_seeing(state, camera.target);
    // Further out, a float cannot tell one block from the next.
    if (!viewpoint || !(glm::length(camera.target) + camera.distance < 1e7F)) return;

    const vec3 observer = camera.target + grid_.offset(camera.target, viewpoint->position);
    const ivec3 cell = grid_.cell_at(viewpoint->position);
    const vec3 lapped = observer - grid_.center(cell);
    const ivec2 lap = glm::round(glm::dvec2(lapped.x, lapped.z) / grid_.size());
    const auto* const streaming = world.try_singleton<Streaming>();
    {
        const Activity activity(world.jobs().timeline(), "hexworld.upload");
        const std::int64_t start = Timeline::now();
        set_range(grid_.chunk_of(cell) + lap * grid_.chunks, viewpoint->observer.radius, state);
        upload(state,
               !streaming || streaming->waits ? SIZE_MAX : std::size_t{1024} * std::max(streaming->upload_kib, 1),
               stats);
        stats.block_upload_ms = static_cast<float>(Timeline::now() - start) * 1e-6F;
    }
    cull(state, view);

    const vec3 back = camera.distance * camera.axes()[2];
    eye_ = glm::dvec3(camera.target) + glm::dvec3(back);
    camera.target = -back;
    away_to_clip_ = camera.world_to_clip(aspect);
    // Wherever the observer is in its chunk, the range reaches about so far. A radius of 0 shows that chunk whole.
    const glm::dvec2 reach = chunk_metres * (radius_ > 0 && !state.streamer.view().cut_away ? radius_ - 0.4 : 1e6);
    fade_ = glm::dvec4(observer.x - eye_.x, observer.z - eye_.z, 1.0 / reach);
}

void BlockDrawer::set_range(ivec2 middle, int radius, const hex::State& state) {
    if (radius != radius_) {
        range_.clear();
        for (int z = -radius; z <= radius; ++z) {
            for (int x = -radius; x <= radius; ++x) {
                if (hex::is_in_range({x, z}, radius)) range_.emplace_back(x, z);
            }
        }
        std::ranges::sort(range_, {},
                          [](ivec2 away) { return std::tuple(away.x * away.x + away.y * away.y, away.x, away.y); });
        store_.reserve(faces_a_chunk * std::min(static_cast<int>(range_.size()), state.archive->chunk_count()));
    } else if (middle == middle_) {
        return;
    }
    middle_ = middle;
    radius_ = radius;
    store_.forget([&](int chunk) {
        const ivec2 ahead = grid_.wrap_chunk(state.archive->place_of(chunk) - middle);
        return !hex::is_in_range(glm::min(ahead, grid_.chunks - ahead), radius + 1);
    });
}

void BlockDrawer::upload(const hex::State& state, std::size_t budget, RenderStats& stats) {
    std::size_t sent = 0;
    stats.block_radius = static_cast<float>(radius_);
    for (const ivec2 away : range_) {
        const int number = state.archive->number_of(middle_ + away);
        const hex::Resident* const chunk = state.table.find(number);
        const FaceStore::Entry* const entry = store_.find(number);
        if (chunk && chunk->mesh_serial > (entry ? entry->serial : 0) && sent < budget) {
            sent += store_.send(*chunk);
        } else if (!entry) {
            stats.block_radius = std::min(stats.block_radius, std::max(glm::length(vec2(away)) - 1, 0.0F));
        }
    }
    stats.uploaded += sent;
}

void BlockDrawer::cull(const hex::State& state, const RenderView& view) {
    struct Seen {
        ivec2 lap;
        const FaceStore::Part* part;
        vec3 to_eye;
    };
    std::vector<Seen> translucent;
    const hex::Lens lens(state.streamer.view(), grid_);
    for (const ivec2 away : range_) {
        const ivec2 chunk = middle_ + away;
        const FaceStore::Entry* const entry = store_.find(state.archive->number_of(chunk));
        if (!entry || !lens.shows(chunk) || !SectionBox(chunk, 0, hex::section_count).touches(view.frustum)) continue;
        const ivec2 lap = (chunk - grid_.wrap_chunk(chunk)) / grid_.chunks;
        // From the top, since the ground hides the caves.
        for (int section = hex::section_count - 1; section >= 0; --section) {
            const FaceStore::Part& part = entry->parts[section];
            const SectionBox box(chunk, section, 1);
            if (part.starts.back() == 0 || !box.touches(view.frustum)) continue;
            for (int group = 0; group < 8; ++group) {
                if (box.may_show(static_cast<HexSide>(group), view)) opaque_.add(lap, part, group);
            }
            if (part.starts[8] != part.starts.back()) translucent.push_back({lap, &part, view.eye - box.center});
        }
    }
    // From far to near, and within a section first what faces away.
    std::ranges::sort(translucent, std::greater(), [](const Seen& seen) { return glm::dot(seen.to_eye, seen.to_eye); });
    for (const Seen& seen : translucent) {
        for (const bool facing : {false, true}) {
            for (const HexSide side : HexGrid::sides) {
                if ((glm::dot(HexGrid::normal(side), seen.to_eye) > 0) == facing)
                    translucent_.add(seen.lap, *seen.part, 8 + static_cast<int>(side));
            }
        }
    }
}

void BlockDrawer::Pass::clear() {
    laps.clear();
    counts.clear();
    patterns.clear();
    bases.clear();
}

void BlockDrawer::Pass::add(ivec2 lap, const FaceStore::Part& part, int group) {
    const int faces = part.starts[group + 1] - part.starts[group];
    if (faces == 0) return;
    const bool are_caps = group % 8 >= 6;
    const int indices = static_cast<int>(are_caps ? cap_triangles.size() : side_triangles.size());
    const void* const pattern = gl::offset(are_caps ? sizeof side_triangles * max_side_faces : 0);
    const auto base = static_cast<GLint>(vertices_a_face * (part.first + part.starts[group]));
    if (laps.empty() || laps.back().offset != lap) {
        laps.push_back({lap, counts.size()});
    } else if (patterns.back() == pattern && bases.back() + counts.back() / indices * vertices_a_face == base &&
               bases.back() >= static_cast<GLint>(vertices_a_face * part.first)) {
        counts.back() += faces * indices;
        return;
    }
    counts.push_back(faces * indices);
    patterns.push_back(pattern);
    bases.push_back(base);
}

void BlockDrawer::draw(const Pass& pass, RenderStats& stats) const {
    if (pass.laps.empty()) return;
    const bool is_opaque = &pass == &opaque_;
    // Water is seen from below too.
    gl::PassState{.writes_depth = is_opaque, .blends = !is_opaque, .culls_back_faces = is_opaque}.apply();
    glBindVertexArray(array_);
    store_.bind();
    pass.program.use();
    pass.program.set("u_away_to_clip", away_to_clip_);
    pass.program.set("u_range", fade_);
    const glm::dvec3 eye_cell = glm::floor(eye_ / corner_lattice);
    pass.program.set("u_eye_rest", vec3(eye_ - eye_cell * corner_lattice));
    Pacer pacer;
    for (std::size_t i = 0; i < pass.laps.size(); ++i) {
        const auto& [offset, first] = pass.laps[i];
        const ivec2 cells = offset * grid_.cells();
        pass.program.set("u_eye_cell", ivec3(eye_cell) - ivec3(2 * cells.x, 0, 3 * cells.y));
        const std::size_t end = i + 1 < pass.laps.size() ? pass.laps[i + 1].first : pass.counts.size();
        for (std::size_t from = first, to = first; from < end; from = to) {
            while (to < end && pacer.has_room()) pacer.add(pass.counts[to++] / 3);
            glMultiDrawElementsBaseVertex(GL_TRIANGLES, &pass.counts[from], GL_UNSIGNED_INT, &pass.patterns[from],
                                          static_cast<GLsizei>(to - from), &pass.bases[from]);
            ++stats.draws;
            pacer.make_room();
        }
    }
    for (const GLsizei count : pass.counts) stats.triangles += count / 3;
}

}  // namespace shoal::detail
