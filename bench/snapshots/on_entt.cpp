#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>

#include <cstring>

#include "contest.hpp"

namespace bench {
namespace {

using namespace shoal;

/// The quickest archive there can be: raw bytes, in memory that is there already, with no test of its end.
struct Archive {
    std::byte* next;
};

struct Output : Archive {
    template <class T>
    void operator()(const T& value) {
        std::memcpy(std::exchange(next, next + sizeof value), &value, sizeof value);
    }
};

struct Input : Archive {
    template <class T>
    void operator()(T& value) {
        std::memcpy(static_cast<void*>(&value), std::exchange(next, next + sizeof value), sizeof value);
    }
};

class OnEntt final : public Entrant {
public:
    explicit OnEntt(Workload workload) : workload_(workload) {
        for (std::size_t index = 0; index < entity_count; ++index) spawn(index);
    }

    void capture() override {
        Output archive{bytes_.data()};
        each_type(entt::snapshot(registry_), archive);
    }

    /// A loader needs an empty registry. Clearing each storage keeps its memory, and is quicker than registry.clear().
    void restore() override {
        for (auto [id, storage] : registry_.storage()) storage.clear();
        registry_.storage<entt::entity>().clear();
        Input archive{bytes_.data()};
        each_type(entt::snapshot_loader(registry_), archive);
    }

    void play() override {
        std::vector<entt::entity> all;
        registry_.view<Position>().each([&](entt::entity entity, Position& position) {
            position.value.x += 1;
            all.push_back(entity);
        });
        for (std::size_t index = 0; index < all.size(); index += 100) registry_.destroy(all[index]);
        for (std::size_t index = 0; index < all.size(); index += 100) spawn(index);
    }

    std::uint64_t checksum() override {
        std::uint64_t sum = 0;
        registry_.view<Position>().each([&](entt::entity entity, const Position& position) {
            sum += checksum_term(entt::to_integral(entity), position);
        });
        return sum;
    }

private:
    static void each_type(auto&& walker, auto& archive) {
        [&]<class... Ts>(entt::type_list<Ts...>) {
            (walker.template get<Ts>(archive), ...);
        }(entt::type_list<entt::entity, Position, Velocity, Acceleration, Rotation, Scale, LocalToWorld>());
    }

    void spawn(std::size_t index) {
        const entt::entity entity = registry_.create();
        const unsigned extras = extras_of(workload_, index);
        registry_.emplace<Position>(entity, vec3(static_cast<float>(index)));
        registry_.emplace<Velocity>(entity);
        if ((extras & 1) != 0) registry_.emplace<Acceleration>(entity);
        if ((extras & 2) != 0) registry_.emplace<Rotation>(entity);
        if ((extras & 4) != 0) registry_.emplace<Scale>(entity);
        if ((extras & 8) != 0) registry_.emplace<LocalToWorld>(entity);
    }

    Workload workload_;
    entt::registry registry_;
    std::vector<std::byte> bytes_ = std::vector<std::byte>(200 * entity_count);
};

}  // namespace

std::unique_ptr<Entrant> make_entt(Workload workload) { return std::make_unique<OnEntt>(workload); }

}  // namespace bench
