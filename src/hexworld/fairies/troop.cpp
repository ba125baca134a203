#include "hexworld/fairies/troop.hpp"

#include <shoal/core/float_mode.hpp>

#include "hexworld/fairies/visitor.hpp"
#include "hexworld/mask_kernels.hpp"

namespace shoal {
namespace detail::hex {
namespace {

constexpr int round_count = static_cast<int>(nature_rounds.size());
constexpr FairySet the_sun = 1;
/// Keeps a section in a turn that has several passes.
constexpr FairySet in_this_turn = FairySet{1} << 63;
static_assert(nature_rounds[0].rule == NatureRule::sun && round_count + Fairies::max_added < 63);

FairySet readers_of(std::uint32_t bits) {
    FairySet readers = ~FairySet{0} << round_count & ~in_this_turn;
    for (int i = 0; i < round_count; ++i) readers |= FairySet{(nature_rounds[i].reads & bits) != 0} << i;
    return readers;
}

KindSet kinds_near(const Plot& plot, int section, ivec2 reach) {
    KindSet kinds = plot.kinds[section];
    if (reach.y > 0) kinds = kinds | plot.kinds_of(section - 1) | plot.kinds_of(section + 1);
    for (const Plot* const next : plot.around) {
        if (next && reach.x > 0) kinds = kinds | next->kinds[section];
    }
    return kinds;
}

}  // namespace

Troop::Troop() : range_(the_sun) {
    for (const Round& round : nature_rounds)
        work_.push_back({std::string(round.name.substr(round.name.find('.') + 1))});
}

Status check_fairy(const Fairy& fairy, std::span<const Fairy> earlier) {
    const auto fault = [&](std::string_view cause) { return Error{concat({"the fairy '", fairy.name, "' ", cause})}; };
    if (fairy.name.empty() || std::ranges::count(earlier, fairy.name, &Fairy::name) > 0)
        return fault("needs a name that no other of yours has");
    if (earlier.size() >= Fairies::max_added)
        return fault(concat({"is one too many: ", Fairies::max_added, " can be added"}));
    if (!fairy.rule == !fairy.gives) return fault("must have a rule or give, and not both");
    if (fairy.every < 1) return fault(concat({"must come every 1 or more steps, not ", fairy.every}));
    if ((fairy.visits.bits & ~KindSet{wall.kind()}.bits) == 0) return fault("must visit some kind that is not bedrock");
    return {};
}

void Troop::add(Fairy fairy) {
    check_fairy(fairy, added_).require();
    fairy.visits.bits &= ~KindSet{wall.kind()}.bits;
    range_.wake(FairySet{1} << work_.size());
    work_.push_back({fairy.name});
    added_.push_back(std::move(fairy));
}

void Troop::step(State& world, std::span<const Viewpoint> viewpoints, const Nature& nature, SimdTarget simd) {
    simd_ = simd;
    follow(world, nature);
    range_.update(world, viewpoints);
    range_.absorb(simd);
    const std::uint64_t age = world.table.age();
    for (int i = 0; i < round_count; ++i) {
        if (is_due(nature_rounds[i], nature, age)) take_turn(i);
    }
    for (int i = 0; i < std::ssize(added_); ++i) {
        if (age % added_[i].every == 0) take_added_turn(round_count + i);
    }
    world.table.set_age(age + 1);
}

void Troop::follow(State& world, const Nature& nature) {
    world_ = &world;
    if (!lease_ || world.stepped_by != lease_) {
        world.stepped_by = lease_ = std::make_shared<char>();
        range_.forget();
    }
    if (nature == nature_) return;
    const Status valid = nature.shoal_validate();
    SHOAL_REQUIRE(valid, "Nature::", valid ? "" : valid.error().message);
    nature_ = nature;
    climate_ = Climate(nature);
    wake();
}

void Troop::take_turn(int number) {
    const Round& round = nature_rounds[number];
    const std::uint64_t age = world_->table.age();
    if (round.rule == NatureRule::sun) {
        const int warmth = warmth_at(nature_, age);
        if (std::exchange(climate_.warmth, warmth) != warmth) range_.wake(the_sun);
    }
    const auto is_awake = [&](const Plot& plot) { return (plot.any_awake >> number & 1) != 0; };
    if (std::ranges::none_of(range_.plots(), is_awake)) return;

    const Activity activity(world_->jobs.timeline(), round.name);
    if (!round.rule) return level(number);
    const Turn turn{climate_, age / (nature_.*round.every), salt_of(world_->archive->header().seed, round.name, age),
                    round.side};
    run({number, round.visits, round.reach},
        [&, rule = *round.rule](const Site& site, Block* out) { return apply_rule(simd_, rule, turn, site, out); });
}

void Troop::take_added_turn(int number) {
    const Activity activity(world_->jobs.timeline(), "fairies.added");
    const Fairy& fairy = added_[number - round_count];
    const Archive& archive = *world_->archive;
    const std::uint64_t age = world_->table.age();
    const int passes = fairy.gives ? 8 : 1;
    for (int side = 0; side < passes; ++side) {
        // A section sleeps only if no pass has changed it or its neighbours, and one that wakes joins in at once.
        Pass pass{number, fairy.visits, ivec2(fairy.gives ? 2 : 1)};
        if (side > 0) pass.takes |= in_this_turn;
        pass.clears = (side == 0 ? pass.clears : 0) | in_this_turn;
        pass.marks = side + 1 < passes ? in_this_turn : 0;
        const std::uint64_t salt = salt_of(archive.header().seed, fairy.name, age) + side;
        run(pass, [&](const Site& site, Block* out) {
            return Visitor{fairy, Patch(site), site.corner, archive.grid(), archive.kinds(), age, salt}.apply(
                HexGrid::sides[side], out);
        });
    }
}

void Troop::level(int number) {
    const Pass survey{number, {}, ivec2(0)};
    leveller_.decide(world_->jobs, range_, survey.takes, nature_.levelling, simd_);
    lull(survey);
    for (Plot& plot : range_.plots()) {
        for (int section = 0; section < section_count; ++section) {
            const FairySet mark = leveller_.has_edits(plot.first_slot + section) ? in_this_turn : 0;
            plot.awake[section] = (plot.awake[section] & ~in_this_turn) | mark;
            plot.any_awake |= mark;
        }
    }
    run({number, KindSet::all(), ivec2(0), in_this_turn}, [&](const Site& site, Block* out) {
        leveller_.apply(site, out);
        return false;
    });
}

void Troop::run(const Pass& pass, Rule rule) {
    plan(pass);
    // A section takes some five microseconds, and those of one chunk share what they read.
    const std::size_t batch = std::clamp<std::size_t>(planned_ / 4 / world_->jobs.thread_count(), 4, section_count);
    world_->jobs.parallel_for(planned_, batch, [&](std::size_t begin, std::size_t end) {
        write(std::span(drafts_).subspan(begin, end - begin), pass.reach, rule);
    });
    // Only now, so that a rule that throws leaves all as it was.
    lull(pass);
    for (std::size_t i = 0; i < planned_; ++i) commit(drafts_[i], pass);
}

void Troop::plan(const Pass& pass) {
    planned_ = 0;
    for (Plot& plot : range_.plots()) {
        for (int section = 0; section < section_count && (plot.any_awake & pass.takes) != 0; ++section) {
            if ((plot.awake[section] & pass.takes) == 0) continue;
            if ((kinds_near(plot, section, pass.reach).bits & pass.visits.bits) == 0) continue;
            if (planned_ == drafts_.size()) drafts_.emplace_back();
            Draft& draft = drafts_[planned_++];
            draft.plot = &plot;
            draft.number = section;
        }
    }
    work_[pass.fairy].visited += planned_;
}

void Troop::write(std::span<Draft> drafts, ivec2 reach, Rule rule) const {
    for (std::size_t i = 0; i < drafts.size(); ++i) {
        Draft& draft = drafts[i];
        Draft& next = drafts[std::min(i + 1, drafts.size() - 1)];
        const Plot& plot = *draft.plot;
        const int upcoming = std::min(next.number + (next.plot == &plot ? reach.y : 0), section_count - 1);
        Site site{.corner = ivec3(plot.place.x, draft.number, plot.place.y) * Section::side,
                  .slot = plot.first_slot + draft.number,
                  .looks = reach,
                  .kinds = plot.kinds,
                  .upcoming = next.plot->chunk->sections[upcoming].blocks()};
        for (int k = 0; k < 9; ++k) site.chunks[k] = plot.around[k] ? &plot.around[k]->chunk->sections : nullptr;

        draft.is_restless = rule(site, draft.section.overwrite());
        draft.change = compare(simd_, plot.chunk->sections[draft.number], draft.section);
        draft.kinds = (draft.change.bits & kind_bits) != 0 ? kinds_in(simd_, draft.section) : plot.kinds[draft.number];
        // Its memory is in the cache.
        if (draft.change.bits == 0) std::swap(draft.section, next.section);
    }
}

void Troop::lull(const Pass& pass) {
    for (Plot& plot : range_.plots()) {
        if ((plot.any_awake & pass.takes) == 0) continue;
        for (FairySet& awake : plot.awake)
            awake = (awake & ~pass.clears) | ((awake & pass.takes) != 0 ? pass.marks : 0);
        plot.any_awake = (plot.any_awake & ~pass.clears) | pass.marks;
    }
}

void Troop::commit(Draft& draft, const Pass& pass) {
    Plot& plot = *draft.plot;
    if (draft.is_restless) range_.wake(plot, draft.number, {}, FairySet{1} << pass.fairy);
    if (draft.change.bits == 0) return;
    const SectionId id = plot.number * section_count + draft.number;
    world_->revisions.before_change(id);
    world_->table.replace(id, draft.section, draft.change);
    plot.kinds[draft.number] = draft.kinds;
    range_.wake(plot, draft.number, draft.change, readers_of(draft.change.bits));
    ++work_[pass.fairy].changed;
}

FairyStats Troop::stats() const {
    FairyStats stats;
    FairySet at_work = 0;
    for (int i = 0; i < std::ssize(work_); ++i) {
        at_work |= FairySet{i >= round_count || nature_.*nature_rounds[i].every > 0} << i;
        if (i == 0 || i >= round_count || stats.fairies.back().name != work_[i].name)
            stats.fairies.push_back({work_[i].name});
        stats.fairies.back().visited += work_[i].visited;
        stats.fairies.back().changed += work_[i].changed;
    }
    for (const Plot& plot : range_.plots()) {
        stats.chunks.push_back(plot.place);
        stats.awake += std::ranges::count_if(plot.awake, [&](FairySet awake) { return (awake & at_work) != 0; });
    }
    return stats;
}

}  // namespace detail::hex

Fairies::Fairies() : troop_(std::make_unique<detail::hex::Troop>()) {}
Fairies::Fairies(Fairies&& other) noexcept = default;
Fairies& Fairies::operator=(Fairies&& other) noexcept = default;
Fairies::~Fairies() = default;

void Fairies::add(Fairy fairy) { troop_->add(std::move(fairy)); }
void Fairies::wake() { troop_->wake(); }
FairyStats Fairies::stats() const { return troop_->stats(); }

void Fairies::step(HexWorld& world, std::span<const Viewpoint> viewpoints, const Nature& nature, SimdTarget simd) {
    const DefaultFloatMode float_mode;
    troop_->step(detail::hex::State::of(world), viewpoints, nature, simd);
}

}  // namespace shoal
