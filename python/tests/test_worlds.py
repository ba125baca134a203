"""Worlds: reading, writing, views and files."""

import pickle

import numpy as np
import pytest
import shoal
from episodes import ROOT

SAMPLES = ["boids", "crowd", "danmaku", "horde", "microworld", "whales"]
PHYSICS = ROOT / "examples/physics.toml"


@pytest.fixture
def school():
    world = shoal.World("boids", seed=1, settings={"boids.count": 300})
    world.tick(2)
    return world


def future_of(world, ticks=5):
    world.tick(ticks)
    return world.state_hash()


@pytest.mark.parametrize("scene", [*SAMPLES, PHYSICS])
def test_a_world_goes_on_alike_from_a_snapshot_a_pickle_and_a_save(scene, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    world = shoal.World(scene, seed=3, threads=2)
    world.tick(10)
    snapshot = world.snapshot()
    world.save("a.save")
    copies = [
        pickle.loads(pickle.dumps(world)),
        shoal.World.load("a.save", PHYSICS if scene == PHYSICS else None, threads=1),
    ]
    wanted = future_of(world)
    stranger = shoal.World("boids", simd="scalar")
    stranger.restore(pickle.loads(pickle.dumps(snapshot)))
    world.restore(snapshot)
    assert [future_of(each) for each in (world, stranger, *copies)] == [wanted] * 4


@pytest.mark.parametrize("scene", [*SAMPLES, PHYSICS])
def test_all_that_is_read_agrees_with_get_and_can_be_written_back(scene):
    world = shoal.World(scene)
    world.tick(20)
    before = world.state_hash()
    written = 0
    for name in world.components():
        entities = world.entities(name)[:50]
        try:
            values = world.read(name, entities)
            world.write(name, values, entities)
            for entity, row in zip(entities[:3], values, strict=False):
                whole = world.get(name, entity)
                assert_same(row, whole)
                world.write(name, whole, entity)
            written += 1
        except ValueError as error:
            assert any(words in str(error) for words in ("only the engine", "no numbers", "is a relation")), error
    assert written > 0 and world.state_hash() == before


def assert_same(row, whole):
    if row.dtype.names and row.ndim == 0:
        for field in row.dtype.names:
            assert_same(row[field], whole[field])
    elif row.ndim > 0:
        for element, part in zip(row, whole, strict=True):
            assert_same(element, part)
    elif not isinstance(whole, str):
        assert row == whole


def test_reads_are_copies_with_the_shapes_of_the_types():
    world = shoal.World("whales")
    world.tick()
    pod = world.entities("Whale")
    assert world.read("Position", pod).shape == (4, 3)
    assert world.read("LocalToWorld", pod).shape == (4, 4, 3)
    assert world.read("Whale.helm.steer").dtype == np.float32
    assert world.read("whale")["place"].tolist() == [0, 1, 2, 3]
    assert (world.read("Mouth", world.read("Whale.mouth")) == pod).all()
    assert world.read("Position", []).shape == (0, 3)
    assert len(world.entities("Position", without=["Whale"])) == len(world.entities("Position")) - 4
    assert world.singleton("Round.stage") == "playing" and world.singleton("Time")["tick"] == 1
    assert world.settings()["whales.fish"] == world.stats()["fish"] == 2000
    assert "Whale" in world.components(pod[0]) and "Round" in world.singletons()
    world.read("Position")[:] = 0
    assert world.read("Position", pod).any()


def test_a_write_counts_as_a_change():
    world = shoal.World(PHYSICS)
    (marker,) = world.spawn({"Position": [1, 2, 3], "LocalToWorld": None})
    world.tick(2)
    world.write("Position", [4, 5, 6], marker)
    world.tick()
    assert world.read("LocalToWorld", marker)[0, 3].tolist() == [4, 5, 6]


def test_entities_can_be_made_changed_and_destroyed(school):
    made = school.spawn({"Position": np.arange(6).reshape(2, 3), "Look": {"model": "sphere"}}, count=2)
    assert school.read("Position", made).tolist() == [[0, 1, 2], [3, 4, 5]]
    school.write("Look", {"color": [1, 0, 0, 1]}, made[1])
    assert [school.get("Look.model", entity) for entity in made] == ["sphere"] * 2
    assert school.get("Look.color", made[1]) == [1, 0, 0, 1] != school.get("Look.color", made[0])
    school.add("Scale", made, 2)
    school.remove("Position", made[0])
    assert school.components(made[0]) == ["Look", "Scale"]
    (copy,) = school.instantiate(made[1])
    assert school.get("Scale", copy) == [2, 2, 2]
    assert (school.destroy([*made, copy]), school.destroy(made)) == (3, 0)


def test_a_singleton_keeps_to_the_ranges_of_its_settings():
    world = shoal.World("whales")
    world.set_singleton("Ocean", {"fish": 50})
    with pytest.raises(ValueError, match="bots"):
        world.set_singleton("Ocean.bots", 99)
    world.tick()
    assert (world.stats()["fish"], world.stats()["whales"]) == (50, 4)


def test_pairs_are_read_as_two_arrays():
    world = shoal.World("horde")
    world.tick(5)
    relations = [name for name in world.components() if is_relation(world, name)]
    sources, targets = world.pairs(relations[0])
    assert len(sources) == len(targets) > 0 and relations[0] in world.components(sources[0])


def is_relation(world, name):
    try:
        return len(world.pairs(name)[0]) > 0
    except ValueError:
        return False


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda w, e: w.read("Postion"), ValueError, "did you mean 'Position'"),
        (lambda w, e: w.read("Body.mas"), ValueError, "did you mean 'mass'"),
        (lambda w, e: w.read("Position", [12345]), ValueError, "not alive"),
        (lambda w, e: w.read("Position", [1.0]), TypeError, "integers"),
        (lambda w, e: w.read("Position", [-1]), ValueError, "negative"),
        (lambda w, e: w.read("Boid", e), ValueError, "has no"),
        (lambda w, e: w.read(None), TypeError, "str"),
        (lambda w, e: w.write("Position", [[0, 0, 0], [0, np.nan, 0]], e[:2]), ValueError, r"Position\[1\] is NaN"),
        (lambda w, e: w.write("Position", [0, 0], e), ValueError, "shape"),
        (lambda w, e: w.write("Position", 1e60, e), ValueError, "cannot hold"),
        (lambda w, e: w.write("Position", np.inf, e), ValueError, "of entity"),
        (lambda w, e: w.write("Position", "up", e), TypeError, "a list"),
        (lambda w, e: w.write("Body.mass", -1, e), ValueError, "mass"),
        (lambda w, e: w.write("Body", np.zeros(len(e)), e), TypeError, "structured array"),
        (lambda w, e: w.write("Body", {"kinematic": 2}, e), ValueError, "cannot hold 2"),
        (lambda w, e: w.write("Collider.shape", 200, e), ValueError, "enum"),
        (lambda w, e: w.write("Collider.shape", "blob", e), ValueError, "unknown value 'blob'"),
        (lambda w, e: w.write("Collider.layers", 1.5, e), TypeError, "not float"),
        (lambda w, e: w.write("Collider.layers", -1, e), ValueError, "cannot hold -1"),
        (lambda w, e: w.add("Parent.entity", e[0], e[1]), ValueError, "only the engine"),
        (lambda w, e: w.add("CharacterController", e), ValueError, "Body"),
        (lambda w, e: w.spawn({"Position": None, "Vehicle": None}, 3), ValueError, "Vehicle"),
        (lambda w, e: w.spawn({"Position": None}, 10**9), ValueError, "count"),
        (lambda w, e: w.spawn(["Position"]), TypeError, "dict"),
        (lambda w, e: w.set_singleton("Time.dt", 0), ValueError, "only the engine"),
        (lambda w, e: w.singleton("Ocean"), ValueError, "no singleton"),
        (lambda w, e: w.tick(-1), ValueError, "count"),
        (lambda w, e: w.restore(None), TypeError, "snapshot"),
        (lambda w, e: w.view("Body", writable=True), ValueError, "validated"),
        (lambda w, e: w.save(PHYSICS), OSError, "the world's scene"),
        (lambda w, e: w.save("/nowhere/a.save"), OSError, "nowhere"),
    ],
)
def test_a_wrong_call_names_its_fault_and_changes_nothing(call, error, words):
    world, untouched = shoal.World(PHYSICS), shoal.World(PHYSICS)
    world.tick(), untouched.tick()
    with pytest.raises(error, match=words):
        call(world, world.entities("Body"))
    assert world.state_hash() == untouched.state_hash()
    assert future_of(world) == future_of(untouched)


def test_wrong_scenes_and_saves_are_refused(tmp_path):
    (tmp_path / "bad.toml").write_text("version = 1\n[[entities]]\nPostion = [0, 0, 0]\n")
    (tmp_path / "bad.save").write_bytes(b"\x89SHOAL\r\n" + bytes(100))
    for call, error, words in [
        (shoal.World, ValueError, "one of the samples boids"),
        (lambda: shoal.World("boyds"), ValueError, "did you mean 'boids'"),
        (lambda: shoal.World(tmp_path / "bad.toml"), ValueError, "bad.toml:3"),
        (lambda: shoal.World("boids", settings={"boids.count": -5}), ValueError, "boids.count"),
        (lambda: shoal.World.load(tmp_path / "none.save"), FileNotFoundError, "none.save"),
        (lambda: shoal.World.load(tmp_path / "bad.save"), ValueError, "bad.save"),
    ]:
        with pytest.raises(error, match=words):
            call()


def test_a_save_without_its_scene_can_be_read_and_not_ticked(tmp_path):
    with shoal.World(PHYSICS) as world:
        world.tick(30)
        world.save(tmp_path / "a.save")
        places = world.read("Position")
    with pytest.raises(RuntimeError, match="closed"):
        world.tick()
    opened = shoal.World.load(tmp_path / "a.save")
    assert (opened.read("Position") == places).all()
    with pytest.raises(RuntimeError, match="with its scene"):
        opened.tick()


def test_a_view_shares_the_worlds_memory(school):
    runs = school.view("Position")
    entities = np.concatenate([run.entities for run in runs])
    assert (entities == school.entities("Position")).all()
    school.write("Position", 7, entities[-1])
    assert (np.concatenate([run.values for run in runs]) == school.read("Position")).all()
    assert runs[-1].values[-1].tolist() == [7, 7, 7]
    with pytest.raises(ValueError, match="read-only"):
        runs[0].values[0] = 0
    with pytest.raises(ValueError, match="WRITEABLE"):
        runs[0].values.setflags(write=True)


def test_a_write_through_a_view_is_like_any_other(school):
    twin = pickle.loads(pickle.dumps(school))
    values = school.view("Velocity", writable=True)[0].values
    for speed in (2, 3):
        values[:5] = speed
        twin.write("Velocity", speed, twin.entities("Velocity")[:5])
        assert school.state_hash() == twin.state_hash()
    del values
    assert future_of(school) == future_of(twin)


def test_nothing_moves_under_a_view_or_a_slice_of_it(school):
    snapshot, fish = school.snapshot(), school.entities("Boid")
    column = school.view("Position")[0].values[3:, 1]
    for call in (
        school.tick,
        school.close,
        lambda: school.restore(snapshot),
        lambda: school.spawn({}),
        lambda: school.instantiate(fish[0]),
        lambda: school.destroy(fish),
        lambda: school.add("Body", fish),
        lambda: school.remove("Boid", fish),
        lambda: school.write("Look.shine", 0.5, fish[0]),
    ):
        with pytest.raises(BufferError, match="while a view"):
            call()
    del column
    school.tick()


def test_a_view_keeps_its_world_alive():
    world = shoal.World("boids")
    wanted, values = world.read("Position"), world.view("Position")[0].values
    del world
    others = [shoal.World("boids", seed=seed) for seed in range(3)]
    assert others and (values == wanted[: len(values)]).all()


def test_a_world_whose_tick_has_failed_goes_on_from_a_snapshot():
    world = shoal.World("whales")
    world.tick()
    snapshot = world.snapshot()
    wanted = future_of(world)
    world.add("Lure", world.read("Whale.mouth"))
    with pytest.raises(RuntimeError, match="needs a LocalToWorld"):
        world.tick()
    with pytest.raises(RuntimeError, match="failed halfway"):
        world.tick()
    world.restore(snapshot)
    assert future_of(world) == wanted


def test_a_picture_follows_the_world(school):
    first = school.render(96, 64)
    assert first.shape == (64, 96, 3) and (school.render(96, 64) == first).all()
    school.tick(30)
    assert (school.render(96, 64) != first).any()


@pytest.mark.parametrize("scene", [*SAMPLES, PHYSICS])
def test_no_edit_crashes_the_process(scene, run_python):
    printed = run_python("", ROOT / "python/tests/random_edits.py", scene, 0, 200)
    assert int(printed.split()[-1]) > 50


def test_a_setting_that_loses_to_the_save_warns(tmp_path):
    shoal.World("danmaku", settings={"danmaku.lives": 2}).save(tmp_path / "a.save")
    with pytest.warns(UserWarning, match="danmaku.lives is 2"):
        shoal.World.load(tmp_path / "a.save", settings={"danmaku.lives": 3})
