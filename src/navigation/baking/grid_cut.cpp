#include "navigation/baking/grid_cut.hpp"

#include <shoal/navigation/detail/passages.hpp>

#include <algorithm>
#include <set>

namespace shoal::detail::nav {
namespace {

/// The lattice point at which a segment crosses a grid line. It is the same from either end, so that the polygons on
/// both sides of an edge are cut at one point.
ivec2 crossing(ivec2 a, ivec2 b, int axis, int line) {
    if (a[axis] > b[axis]) std::swap(a, b);
    const double share = static_cast<double>(line - a[axis]) / (b[axis] - a[axis]);
    ivec2 point(glm::floor(glm::dvec2(a) + glm::dvec2(b - a) * share + 0.5));
    point[axis] = line;
    return point;
}

/// Calls `visit(index, part)` for the part of a polygon in each strip of the grid along one axis.
template <class F>
void each_strip(std::span<const ivec2> ring, int axis, int width, const F& visit) {
    const auto [least, most] = std::ranges::minmax(ring, {}, [&](ivec2 point) { return point[axis]; });
    for (int strip = least[axis] / width; strip * width < most[axis]; ++strip) {
        const int low = strip * width;
        const int high = low + width;
        std::vector<ivec2> part;
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const ivec2 a = ring[i];
            const ivec2 b = ring[(i + 1) % ring.size()];
            if (a[axis] >= low && a[axis] <= high) part.push_back(a);
            for (const int line : a[axis] < b[axis] ? std::array{low, high} : std::array{high, low}) {
                if (line > std::min(a[axis], b[axis]) && line < std::max(a[axis], b[axis]))
                    part.push_back(crossing(a, b, axis, line));
            }
        }
        part.erase(std::unique(part.begin(), part.end()), part.end());
        if (part.size() > 1 && part.front() == part.back()) part.pop_back();
        if (doubled_area(part) > 0) visit(strip, part);
    }
}

bool share_an_edge(std::span<const std::uint32_t> a, std::span<const std::uint32_t> b) {
    return std::ranges::count_if(a, [&](std::uint32_t vertex) { return std::ranges::count(b, vertex) > 0; }) >= 2;
}

}  // namespace

void GridCutter::add(std::span<const ivec2> ring, int area, FunctionRef<float(ivec2)> height_at) {
    each_strip(ring, 0, outline_.square, [&](int column, std::span<const ivec2> strip) {
        each_strip(strip, 1, outline_.square, [&](int row, std::span<const ivec2> piece) {
            Loop loop;
            for (const ivec2 point : piece) loop.push_back(weld(point, height_at(point)));
            add_convex_parts(loop, area, squares_[{row, column}]);
        });
    });
}

std::uint32_t GridCutter::weld(ivec2 at, float height) {
    // Floors are at least an agent's height apart.
    const auto [first, last] = welded_.equal_range({at.x, at.y});
    for (auto known = first; known != last; ++known) {
        if (std::abs(outline_.vertices[known->second].height - height) < 0.9F * outline_.agent_height)
            return known->second;
    }
    const auto index = static_cast<std::uint32_t>(outline_.vertices.size());
    outline_.vertices.push_back({at, height});
    welded_.emplace(std::pair(at.x, at.y), index);
    return index;
}

bool GridCutter::is_convex_loop(const Loop& loop) const {
    std::vector<ivec2> ring;
    outline_.ring_of(loop, ring);
    return loop.size() <= max_corners && is_convex(ring);
}

/// Rounding a cut to the lattice can dent a piece by a hair. Such a piece is cut into triangles, by ear clipping.
void GridCutter::add_convex_parts(const Loop& loop, int area, std::vector<Piece>& pieces) const {
    Loop rest = loop;
    while (!is_convex_loop(rest)) {
        const auto at = [&](std::size_t i) { return outline_.vertices[rest[i % rest.size()]].at; };
        const auto is_ear = [&](std::size_t i) {
            for (std::size_t other = i + 3; other < i + rest.size(); ++other) {
                if (turn(at(i), at(i + 2), at(other)) <= 0) return false;
            }
            return turn(at(i), at(i + 1), at(i + 2)) > 0;
        };
        std::size_t ear = 0;
        while (ear < rest.size() && !is_ear(ear)) ++ear;
        if (ear == rest.size()) return;
        const std::size_t tip = (ear + 1) % rest.size();
        pieces.push_back({{rest[ear], rest[tip], rest[(ear + 2) % rest.size()]}, area});
        rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(tip));
    }
    pieces.push_back({rest, area});
}

/// Replaces the chosen pieces with their union, if that is one convex polygon. Those that are used up become empty.
bool GridCutter::join(std::vector<Piece>& pieces, std::span<const std::size_t> chosen) const {
    std::set<std::pair<std::uint32_t, std::uint32_t>> border;
    for (const std::size_t index : chosen) {
        const Loop& loop = pieces[index].loop;
        for (std::size_t i = 0; i < loop.size(); ++i) {
            const std::uint32_t next = loop[(i + 1) % loop.size()];
            if (border.erase({next, loop[i]}) == 0) border.emplace(loop[i], next);
        }
    }
    Loop whole;
    for (auto edge = border.begin(); edge != border.end();) {
        const auto [from, to] = *edge;
        whole.push_back(from);
        border.erase(edge);
        edge = border.lower_bound({to, 0});
        if (edge != border.end() && edge->first != to) return false;
    }
    if (!border.empty() || !is_convex_loop(whole)) return false;
    for (const std::size_t index : chosen) pieces[index].loop.clear();
    pieces[chosen[0]].loop = whole;
    return true;
}

void GridCutter::join_within_square(std::vector<Piece>& pieces) const {
    const auto touch = [&](std::size_t a, std::size_t b) {
        return pieces[a].area == pieces[b].area && share_an_edge(pieces[a].loop, pieces[b].loop);
    };
    // Of three pieces around a point no two may have a convex union, so all that hang together are tried first.
    for (std::size_t first = 0; first < pieces.size(); ++first) {
        std::vector<std::size_t> group{first};
        for (std::size_t reached = 0; reached < group.size(); ++reached) {
            for (std::size_t other = first + 1; other < pieces.size(); ++other) {
                if (touch(group[reached], other) && std::ranges::count(group, other) == 0) group.push_back(other);
            }
        }
        if (group.size() > 1) join(pieces, group);
    }
    for (std::size_t a = 0; a < pieces.size(); ++a) {
        for (std::size_t b = 0; b < pieces.size(); ++b) {
            if (a != b && touch(a, b) && join(pieces, std::array{a, b})) b = SIZE_MAX;
        }
    }
}

/// Drops the vertices that are a corner of no polygon, which joining has left on straight edges, and numbers the rest.
void GridCutter::drop_needless_vertices() {
    std::vector<std::uint32_t> numbers(outline_.vertices.size(), none);
    std::vector<Outline::Vertex> kept;
    std::vector<ivec2> ring;
    for (const Outline::Face& face : outline_.faces) {
        outline_.ring_of(face.vertices, ring);
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const std::size_t middle = (i + 1) % ring.size();
            const std::uint32_t vertex = face.vertices[middle];
            if (numbers[vertex] != none || turn(ring[i], ring[middle], ring[(i + 2) % ring.size()]) == 0) continue;
            numbers[vertex] = static_cast<std::uint32_t>(kept.size());
            kept.push_back(outline_.vertices[vertex]);
        }
    }
    for (Outline::Face& face : outline_.faces) {
        for (std::uint32_t& vertex : face.vertices) vertex = numbers[vertex];
        std::erase(face.vertices, none);
    }
    outline_.vertices = std::move(kept);
}

void GridCutter::finish() {
    for (auto& [square, pieces] : squares_) {
        join_within_square(pieces);
        for (Piece& piece : pieces) {
            if (!piece.loop.empty()) outline_.faces.push_back({std::move(piece.loop), 0});
        }
    }
    drop_needless_vertices();
}

}  // namespace shoal::detail::nav
