#include "heap_field.hpp"

#include <shoal/app.hpp>

#include "danmaku/stress.hpp"

namespace bench {
namespace {

using namespace danmaku;

class CurvingBullet final : public Actor {
public:
    CurvingBullet(const StressBullet& start, const BulletMotion& course, float radius)
        : course_(course), place_(start.place), velocity_(start.velocity), expiry_(start.expiry), radius_(radius) {}

    bool update(Touches& touches) override {
        const bool has_ended = course_.fly(place_, velocity_, expiry_);
        const vec2 away = place_ - touches.ship;
        const auto is_within = [&](float reach) {
            return glm::dot(away, away) < (reach + radius_) * (reach + radius_);
        };
        const bool grazed = std::exchange(grazes_, is_within(Player::graze_radius));
        if (grazes_) {
            touches.grazes += grazed ? 0 : 1;
            touches.is_hit |= is_within(Player::hit_radius);
        }
        return !has_ended;
    }

    vec2 place() const override { return place_; }

private:
    const BulletMotion& course_;
    vec2 place_;
    vec2 velocity_;
    int expiry_;
    float radius_;
    bool grazes_ = false;
};

}  // namespace

HeapField::HeapField(const shoal::World& world)
    : script_(world.singleton<Script>()),
      wanted_(world.singleton<Rules>().stress),
      game_{.field = stress_field(wanted_), .random = shoal::Random(world.singleton<shoal::Seed>().value, 0)},
      courses_(script_.bullets.size()) {
    actors_.reserve(wanted_);
}

void HeapField::tick(vec2 ship) {
    for (std::size_t i = 0; i < courses_.size(); ++i)
        courses_[i] = BulletMotion::of(script_.bullets[i], game_.field, game_.clock);

    Touches touches{ship};
    for (std::size_t i = 0; i < actors_.size();) {
        if (actors_[i]->update(touches)) {
            ++i;
        } else {
            actors_[i] = std::move(actors_.back());
            actors_.pop_back();
        }
    }
    player_.shield = std::max(player_.shield - 1, 0);
    if (player_.shield == 0) {
        player_.grazes += touches.grazes;
        player_.hits += touches.is_hit ? 1 : 0;
        player_.shield = touches.is_hit ? Player::practice_shield_ticks : 0;
    }

    top_up_bullets(script_, game_, static_cast<int>(actors_.size()), wanted_, [&](const StressBullet& each) {
        actors_.push_back(
            std::make_unique<CurvingBullet>(each, courses_[each.kind], script_.bullets[each.kind].radius));
    });
    ++game_.clock;
}

}  // namespace bench
