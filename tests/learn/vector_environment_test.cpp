#include <shoal/learn.hpp>

#include "support/checks.hpp"

namespace {

using namespace shoal;

struct Stride {
    float length = 0;
};
SHOAL_REFLECT(Stride, length);

struct Race {
    std::uint64_t seed = 0;
    std::array<float, 2> places{};
};
SHOAL_REFLECT(Race, seed, places);

/// Two runners, each of whom has finished at 3. A stride of 13 fails a check, and the seed 13 gives an error.
class RaceWorld final : public EnvironmentWorld {
public:
    Status reset(std::optional<std::uint64_t> seed) override {
        race_ = {seed.value_or(race_.seed + 100)};
        return race_.seed == 13 ? Error{"unlucky"} : Status();
    }
    void step(const void* actions, std::span<StepOutcome> outcomes) override {
        for (std::size_t agent = 0; agent < 2; ++agent) {
            const float length = static_cast<const Stride*>(actions)[agent].length;
            SHOAL_REQUIRE(length != 13, "a runner has tripped");
            if (!outcomes[agent].terminated) outcomes[agent] = {length, (race_.places[agent] += length) >= 3};
        }
    }
    void observe(void* observations) const override { std::fill_n(static_cast<Race*>(observations), 2, race_); }
    Result<State> snapshot() override { return State(std::make_shared<Race>(race_)); }
    Status restore(const State& state) override { return race_ = *static_cast<const Race*>(state.get()), Status(); }
    Status export_state(World& archive) override { return archive.set_singleton(race_), Status(); }
    Status import_state(const World& archive) override { return race_ = archive.singleton<Race>(), Status(); }
    std::uint64_t state_hash() const override { return race_.seed; }
    Status render(int /*width*/, int /*height*/, std::span<std::uint8_t> /*pixels*/) override { return {}; }

private:
    Race race_;
};

std::shared_ptr<EnvironmentType> race_type() {
    return std::make_shared<EnvironmentType>(EnvironmentType{
        .observations = *ObservationSpace::of<Race>(),
        .actions = *ActionSpace::of<Stride>(),
        .agents = 2,
        .max_steps = 4,
        .make_world = [](JobSystem& /*jobs*/, SimdTarget /*simd*/) { return std::make_unique<RaceWorld>(); }});
}

class Races : public testing::Test {
protected:
    /// Steps both worlds, and describes the agents of the first.
    std::string step(float first, float second) {
        const std::vector<Stride> strides = {{first}, {second}, {}, {}};
        if (const Status stepped = races.step(std::span(strides)); !stepped) return stepped.error().message;
        std::string text;
        for (const std::size_t agent : {0, 1})
            text += detail::concat({races.rewards()[agent], races.terminated()[agent] ? "T" : "",
                                    races.truncated()[agent] ? "L" : "", " "});
        return text;
    }
    std::uint64_t seed_of(std::size_t world) const { return races.observations<Race>()[2 * world].seed; }

    JobSystem jobs{{.threads = 3}};
    bool is_interrupted = false;
    VectorEnvironment races =
        *VectorEnvironment::create(jobs, race_type(), {.worlds = 2, .interrupted = [this] { return is_interrupted; }});
};

TEST_F(Races, AWorldResetsInTheStepAfterItsLastAgentHasFinished) {
    races.reset(7).require();
    EXPECT_EQ(seed_of(1), 8);
    EXPECT_EQ(step(3, 1), "3T 1 ");
    EXPECT_EQ(step(3, 2), "0T 2T ");
    EXPECT_EQ(races.observations<Race>()[0].places[1], 3);
    EXPECT_EQ(step(1, 1), "0 0 ");
    EXPECT_EQ(seed_of(0), 107);
    EXPECT_EQ(seed_of(1), 8);
}

TEST_F(Races, TheTimeLimitTruncatesOnlyThoseWhoHaveNotTerminated) {
    races.reset(0).require();
    for (int i = 0; i < 3; ++i) step(0, 0);
    EXPECT_EQ(step(3, 1), "3T 1L ");
    EXPECT_EQ(step(3, 1), "0 0 ");
}

TEST_F(Races, ASnapshotAndAnExportHoldTheProgressOfTheEpisode) {
    races.reset(0).require();
    for (int i = 0; i < 3; ++i) step(1, 0);
    const VectorEnvironment::Snapshot snapshot = *races.snapshot(0);
    World archive;
    races.export_world(0, archive).require();
    const std::size_t first = 0;
    for (const bool imports : {false, true}) {
        races.reset(50).require();
        (imports ? races.import_world(0, archive) : races.restore({&first, 1}, {&snapshot, 1})).require();
        EXPECT_EQ(races.rewards()[0], 1);
        EXPECT_EQ(step(1, 1), "0T 1L ");
    }
    EXPECT_ERROR(races.import_world(0, World()), "no episode");
    VectorEnvironment other = *VectorEnvironment::create(jobs, race_type());
    EXPECT_CHECK(other.restore({&first, 1}, {&snapshot, 1}).require(), "not of this environment");
}

TEST_F(Races, WorldsNeedAResetAtFirstAndAfterAnyFailure) {
    EXPECT_EQ(step(0, 0), "world 0 needs a reset first");
    EXPECT_ERROR(races.snapshot(1), "world 1 needs a reset");
    EXPECT_ERROR(races.reset(12), "unlucky");
    EXPECT_FALSE(races.is_ready(0));

    races.reset(0).require();
    EXPECT_CHECK(step(13, 0), "tripped");
    EXPECT_FALSE(races.is_ready(1));

    const VectorEnvironment::Reset first{0, 5};
    races.reset({&first, 1}).require();
    EXPECT_EQ(step(0, 0), "world 1 needs a reset first");
    is_interrupted = true;
    EXPECT_ERROR(races.reset({&first, 1}), "interrupted");
    EXPECT_FALSE(races.is_ready(0));
}

TEST_F(Races, MisuseIsRefused) {
    EXPECT_CHECK(races.reset(std::vector<VectorEnvironment::Reset>{{1}, {1}}).require(), "world 1 is named twice");
    EXPECT_CHECK(races.reset(std::vector<VectorEnvironment::Reset>{{2}}).require(), "no world 2");
    EXPECT_CHECK(races.step(std::span<const Stride>()).require(), "takes 4 actions, not 0");
    EXPECT_CHECK(races.step(std::span<const Race>()).require(), "must be of the type", "Stride");
    EXPECT_CHECK(races.observations<Stride>(), "Race");
    EXPECT_ERROR(VectorEnvironment::create(jobs, race_type(), {.worlds = 0}), "not 0");
    const std::shared_ptr<EnvironmentType> crowded = race_type();
    crowded->agents = 1025;
    EXPECT_ERROR(VectorEnvironment::create(jobs, crowded), "1024 agents");
}

}  // namespace
