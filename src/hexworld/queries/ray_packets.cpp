// The voxel traversal of `cast_ray`, with one ray in each SIMD lane. Every lane does the same arithmetic in the same
// order as that function, and so gets the same bits.

#include "hexworld/queries/ray_packets.hpp"

#include <bit>
#include <cmath>

#include "hexworld/blocks/block_bits.hpp"
#include "hexworld/blocks/hex_geometry.hpp"
#include "hexworld/state.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hexworld/queries/ray_packets.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::hex::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::CappedTag<double, 8>;
using Ints = hn::Rebind<std::int32_t, Doubles>;
using Longs = hn::Rebind<std::uint64_t, Doubles>;
using Reals = hn::Vec<Doubles>;
using Wholes = hn::Vec<Ints>;
constexpr std::size_t packet_size = hn::MaxLanes(Doubles());

HWY_INLINE Reals real(double value) { return hn::Set(Doubles(), value); }
HWY_INLINE Wholes whole(int value) { return hn::Set(Ints(), value); }

/// A bit for each lane of a mask.
template <class D>
HWY_INLINE unsigned bits_of(D d, hn::Mask<D> mask) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(d, mask, bytes);
    return bytes[0];
}

/// One of the up to three sides by which each ray can leave a hexagon.
struct Exit {
    HWY_INLINE Exit() : normal_x(real(0)), normal_z(real(0)), row_step(real(0)), inverse_speed(real(INFINITY)) {}

    /// The distance from the origin at which each ray crosses this side, given the origin as seen from a column's
    /// centre.
    HWY_INLINE Reals crossing(Reals x, Reals z) const {
        return (real(apothem) - (x * normal_x + z * normal_z)) * inverse_speed;
    }

    /// The side's outward normal. Its x is also the step to the next column's centre, in columns.
    Reals normal_x;
    Reals normal_z;
    Reals row_step;
    /// Infinite for a ray that has no such side.
    Reals inverse_speed;
};

/// Follows one coordinate of cells that move by at most 1 at a time, and wraps it with no division.
class WrappedAxis {
public:
    HWY_INLINE explicit WrappedAxis(int size) : size_(whole(size)) {}

    HWY_INLINE Wholes operator()(Wholes unwrapped) {
        const Wholes near = unwrapped - lap_start_;
        lap_start_ = lap_start_ + hn::IfThenZeroElse(near < size_, size_) - hn::IfThenElseZero(near < whole(0), size_);
        return unwrapped - lap_start_;
    }

private:
    Wholes size_;
    Wholes lap_start_ = whole(0);
};

/// Up to `packet_size` rays, and the cell that each has come to.
class RayPacket {
public:
    /// `start` is the cell that contains `origin`.
    HWY_INLINE RayPacket(dvec3 origin, ivec3 start, std::span<const vec3> directions)
        : origin_(origin), column_(real(start.x + 0.5 * (start.z & 1))), layer_(real(start.y)), row_(real(start.z)) {
        HWY_ALIGN double parts[3][packet_size];
        for (std::size_t lane = 0; lane < packet_size; ++lane) {
            for (int axis = 0; axis < 3; ++axis)
                parts[axis][lane] = directions[std::min(lane, directions.size() - 1)][axis];
        }
        const Reals x = hn::Load(Doubles(), parts[0]);
        const Reals y = hn::Load(Doubles(), parts[1]);
        const Reals z = hn::Load(Doubles(), parts[2]);
        const Reals length = hn::Sqrt(x * x + y * y + z * z);
        const auto is_valid = hn::And(length > real(0), length < real(INFINITY));
        valid_ = is_valid;
        const Reals divisor = hn::IfThenElse(is_valid, length, real(1));
        climb_ = hn::IfThenElseZero(is_valid, y) / divisor;
        find_exits(hn::IfThenElseZero(is_valid, x) / divisor, hn::IfThenElseZero(is_valid, z) / divisor);
    }

    /// The rays that have a direction. Lanes that are left over repeat the last ray.
    HWY_INLINE hn::Mask<Doubles> valid() const { return valid_; }
    /// The distance at which each ray has entered its cell.
    HWY_INLINE Reals distance() const { return distance_; }

    // The unwrapped coordinates of each ray's cell.
    HWY_INLINE Wholes x() const { return hn::ShiftRight<1>(hn::DemoteTo(Ints(), column_ + column_)); }
    HWY_INLINE Wholes y() const { return hn::DemoteTo(Ints(), layer_); }
    HWY_INLINE Wholes z() const { return hn::DemoteTo(Ints(), row_); }

    /// Takes each ray into its next cell.
    HWY_INLINE void advance() {
        const auto rises = climb_ > real(0);
        const auto is_level = climb_ == real(0);
        const Reals height = layer_ + hn::IfThenElseZero(rises, real(1)) - real(origin_.y);
        const Reals vertical =
            hn::IfThenElse(is_level, real(INFINITY), height / hn::IfThenElse(is_level, real(1), climb_));
        const Reals x = real(origin_.x) - real(HexGrid::column_step) * column_;
        const Reals z = real(origin_.z) - real(HexGrid::row_step) * row_;
        Reals soonest = vertical;
        Reals columns = real(0);
        Reals rows = real(0);
        for (const Exit& exit : exits_) {
            const Reals at = exit.crossing(x, z);
            columns = hn::IfThenElse(at < soonest, exit.normal_x, columns);
            rows = hn::IfThenElse(at < soonest, exit.row_step, rows);
            soonest = hn::Min(at, soonest);
        }
        column_ = column_ + columns;
        row_ = row_ + rows;
        layer_ = layer_ + hn::IfThenZeroElse(soonest < vertical, hn::IfThenElse(rises, real(1), real(-1)));
        distance_ = hn::IfThenElse(distance_ < soonest, soonest, distance_);
    }

private:
    /// Lists each ray's exits in the order of HexSide, since the first of two that it crosses at once is the one it
    /// takes.
    HWY_INLINE void find_exits(Reals x, Reals z) {
        Reals speeds[3] = {real(1), real(1), real(1)};
        Reals found = real(0);
#pragma GCC unroll 6
        for (int side = 0; side < 6; ++side) {
            const Reals speed = x * real(side_normals[side].x) + z * real(side_normals[side].y);
            const auto leaves = speed > real(1e-300);
#pragma GCC unroll 3
            for (int i = 0; i < 3; ++i) {
                const auto here = hn::And(leaves, found == real(i));
                Exit& exit = exits_[i];
                exit.normal_x = hn::IfThenElse(here, real(side_normals[side].x), exit.normal_x);
                exit.normal_z = hn::IfThenElse(here, real(side_normals[side].y), exit.normal_z);
                exit.row_step = hn::IfThenElse(here, real(HexGrid::step(0, HexGrid::sides[side]).z), exit.row_step);
                speeds[i] = hn::IfThenElse(here, speed, speeds[i]);
            }
            found = found + hn::IfThenElseZero(leaves, real(1));
        }
        for (int i = 0; i < 3; ++i)
            exits_[i].inverse_speed = hn::IfThenElse(found > real(i), real(1) / speeds[i], exits_[i].inverse_speed);
    }

    dvec3 origin_;
    hn::Mask<Doubles> valid_;
    /// The y of each ray's unit direction.
    Reals climb_;
    Exit exits_[3];
    /// The centre of each ray's cell in columns, so that of an odd row ends in a half.
    Reals column_;
    Reals layer_;
    Reals row_;
    Reals distance_ = real(0);
};

/// Reads a kind for each ray of a packet. It remembers the section that each is in, as the next cell mostly is too.
class PacketReader {
public:
    HWY_INLINE explicit PacketReader(const ChunkCache& cache)
        : cache_(cache), wrap_x_(cache.grid().cells().x), wrap_z_(cache.grid().cells().y) {
        planes_.fill(uniform_.data());
    }
    PacketReader(const PacketReader&) = delete;
    PacketReader& operator=(const PacketReader&) = delete;
    ~PacketReader() = default;

    /// The kinds at the packet's cells. Only the rays in `wanted` get the right one, and so only they load any chunk.
    HWY_INLINE hn::Vec<Longs> read(const RayPacket& packet, unsigned wanted) {
        const Wholes x = wrap_x_(packet.x());
        const Wholes y = hn::Min(hn::Max(packet.y(), whole(-1)), whole(HexGrid::layers));
        const Wholes z = wrap_z_(packet.z());
        const Wholes chunk = hn::ShiftRight<4>(z) * whole(cache_.grid().chunks.x) + hn::ShiftRight<4>(x);
        const Wholes place = hn::ShiftLeft<5>(chunk) + hn::ShiftRight<4>(y) + whole(1);
        if (const unsigned moved = bits_of(Ints(), hn::Ne(place, place_)) & wanted; moved != 0) enter(place, moved);
        place_ = place;

        HWY_ALIGN std::int32_t indices[packet_size];
        hn::Store(hn::ShiftLeft<8>(z & whole(15)) + hn::ShiftLeft<4>(x & whole(15)) + (y & whole(15)), Ints(), indices);
        std::uint64_t bytes = 0;
#pragma GCC unroll 8
        for (std::size_t lane = 0; lane < packet_size; ++lane)
            bytes |= std::uint64_t{planes_[lane][indices[lane] & masks_[lane]]} << 8 * lane;
        return (hn::Set(Longs(), bytes) >> hn::ShiftLeft<3>(hn::Iota(Longs(), 0))) & hn::Set(Longs(), kind_bits);
    }

private:
    /// Looks up the sections of some rays. A place is a chunk's index times 32, plus the section's number from -1 to
    /// 16, plus 1.
    HWY_INLINE void enter(Wholes place, unsigned rays) {
        HWY_ALIGN std::int32_t places[packet_size];
        hn::Store(place, Ints(), places);
        for (; rays != 0; rays &= rays - 1) {
            const int lane = std::countr_zero(rays);
            const int number = (places[lane] & 31) - 1;
            if (number < 0 || number >= section_count) {
                read_everywhere(lane, number < 0 ? BlockKind::bedrock : BlockKind::air);
            } else if (const Section& section = cache_.fetch(places[lane] >> 5).sections[number];
                       section.is_uniform()) {
                read_everywhere(lane, section.kind(0));
            } else {
                planes_[lane] = section.bytes();
                masks_[lane] = ~0U;
            }
        }
    }

    /// Has a ray read this kind at every index.
    HWY_INLINE void read_everywhere(int lane, BlockKind kind) {
        uniform_[lane] = static_cast<std::uint8_t>(kind);
        planes_[lane] = &uniform_[lane];
        masks_[lane] = 0;
    }

    const ChunkCache& cache_;
    WrappedAxis wrap_x_;
    WrappedAxis wrap_z_;
    Wholes place_ = whole(-1);
    /// For each ray: the lowest plane of its section; or its entry of `uniform_`, and a mask that makes any index 0.
    std::array<const std::uint8_t*, packet_size> planes_;
    std::array<unsigned, packet_size> masks_{};
    std::array<std::uint8_t, packet_size> uniform_{};
};

/// Casts the rays of a fan from `first` on, as many as a packet holds.
HWY_INLINE void cast_packet(const ChunkCache& cache, const RayFan& fan, std::size_t first, dvec3 origin, ivec3 start) {
    const std::size_t count = std::min(packet_size, fan.directions.size() - first);
    RayPacket packet(origin, start, fan.directions.subspan(first, count));
    PacketReader reader(cache);
    const Reals reach = real(std::min(fan.reach, max_block_reach));
    Reals depths = real(fan.reach);
    auto kinds = hn::Zero(Longs());
    // Rays that have ended go on with the rest, and are ignored.
    for (auto flying = hn::And(packet.valid(), reach >= real(0)); !hn::AllFalse(Doubles(), flying);) {
        const auto met = reader.read(packet, bits_of(Doubles(), flying));
        const auto stops = hn::TestBit(hn::Set(Longs(), fan.stops.bits) >> met, hn::Set(Longs(), 1));
        const auto hits = hn::And(flying, hn::RebindMask(Doubles(), stops));
        depths = hn::IfThenElse(hits, packet.distance(), depths);
        kinds = hn::IfThenElse(hn::RebindMask(Longs(), hits), met, kinds);
        packet.advance();
        flying = hn::And(hn::AndNot(hits, flying), packet.distance() <= reach);
    }
    HWY_ALIGN double distances[packet_size];
    HWY_ALIGN std::uint64_t numbers[packet_size];
    hn::Store(depths, Doubles(), distances);
    hn::Store(kinds, Longs(), numbers);
    for (std::size_t lane = 0; lane < count; ++lane) {
        fan.depths[first + lane] = static_cast<float>(distances[lane]);
        fan.kinds[first + lane] = static_cast<std::uint8_t>(numbers[lane]);
    }
}

void cast_fan(const ChunkCache& cache, const RayFan& fan) {
    const dvec3 origin = sanitize_position(cache.grid(), fan.origin);
    const ivec3 start = cell_containing(origin);
    for (std::size_t first = 0; first < fan.directions.size(); first += packet_size)
        cast_packet(cache, fan, first, origin, start);
}

}  // namespace shoal::detail::hex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::detail::hex {

HWY_EXPORT(cast_fan);

void cast_fan(const HexWorld& world, const RayFan& fan, SimdTarget simd) {
    SHOAL_SIMD_DISPATCH(simd, cast_fan)(State::of(world).cache, fan);
}

}  // namespace shoal::detail::hex
#endif
