#include "workloads.hpp"

namespace bench {
namespace {

class OnVector {
public:
    using Id = std::size_t;

    Id spawn(Position position, Velocity velocity, Health /*health*/) {
        positions_.push_back(position);
        velocities_.push_back(velocity);
        return positions_.size() - 1;
    }

    const Position& position(Id id) const { return positions_[id]; }

    auto mover() {
        return [this] {
            for (std::size_t i = 0; i < positions_.size(); ++i) advance(positions_[i], velocities_[i]);
        };
    }

private:
    std::vector<Position> positions_;
    std::vector<Velocity> velocities_;
};

}  // namespace

void add_vector() { Workloads<OnVector>::add("vector"); }

}  // namespace bench
