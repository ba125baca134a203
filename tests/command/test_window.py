import json
import os
import unittest

from harness import NO_DISPLAY, CommandTest, WindowTest, read_png

SMALL = ("--set", "window.width=320", "--set", "window.height=200")


def below_the_text(path):
    return read_png(path)[70:]


def yellow_pixels(path):
    """Only the fins of the fish are yellow."""
    return sum(row[i] > row[i + 2] + 30 for row in read_png(path) for i in range(0, len(row), 3))


class NoDisplay(CommandTest):
    def test_it_simulates_a_while_and_writes_a_picture(self):
        out, err = self.shoal("run", "boids", "--json", *SMALL)
        self.assertIn("boids.png", err)
        self.assertEqual(json.loads(out)["state_hash"], self.summary("--ticks", "300")["state_hash"])
        self.assertGreater(yellow_pixels(self.folder / "boids.png"), 10)

    def test_the_picture_that_it_writes_unasked_replaces_no_texture(self):
        self.summary("--ticks", "0", "--screenshot", "wall.png", *SMALL)
        texture = (self.folder / "wall.png").read_bytes()
        (self.folder / "wall.toml").write_text('entities.a.Look.texture = "wall.png"')
        self.assertIn("the run reads that file", self.shoal("run", "wall.toml", *SMALL, status=1)[1])
        self.assertEqual((self.folder / "wall.png").read_bytes(), texture)

    def test_an_empty_cube_shows_no_fish(self):
        self.summary("--set", "boids.count=0", "--screenshot", "empty.png", *SMALL)
        self.assertEqual(yellow_pixels(self.folder / "empty.png"), 0)

    def test_a_missing_or_old_opengl_points_to_headless(self):
        old = {"MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_GLES_VERSION_OVERRIDE": "2.0"}
        for driver in (old, {"SDL_VIDEO_EGL_DRIVER": "libnothing.so"}):
            _, err = self.finish(self.start("run", "boids", env={**NO_DISPLAY, **driver}), status=1)
            self.assertRegex(err, "OpenGL 4.1.*--headless")

    def test_each_sample_draws_the_same_with_opengl_es(self):
        only_es = {**NO_DISPLAY, "MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_GLES_VERSION_OVERRIDE": "3.0"}
        for sample in ("boids", "crowd", "danmaku", "horde", "microworld", "whales"):
            pictures = []
            for env in (NO_DISPLAY, only_es):
                shot = ("--headless", "--ticks", "30", "--screenshot", "a.png", "--set", "window.stats=false", *SMALL)
                _, err = self.finish(self.start("run", sample, *shot, env=env))
                self.assertEqual(err, "")
                pictures.append(b"".join(read_png(self.folder / "a.png")))
            unlike = sum(abs(a - b) > 8 for a, b in zip(*pictures, strict=True))
            self.assertLess(unlike, 0.003 * len(pictures[0]), sample)

    def test_the_quality_is_a_setting(self):
        def draws(tier):
            shot = ("--ticks", "1", "--screenshot", "a.png", "--set", f"window.quality={tier}", "--json", *SMALL)
            return json.loads(self.shoal("run", "crowd", "--headless", *shot)[0])["picture"]["draws"]

        self.assertLess(draws("low"), draws("high"))
        self.assertIn("'high'", self.shoal("run", "boids", "--set", "window.quality=hihg", status=2)[1])

    def test_a_scene_leaves_the_quality_alone_and_a_screenshot_has_trails(self):
        def picture(rate, tier):
            (self.folder / "a.toml").write_text(
                'plugins = ["physics"]\nsingletons.Quality.glide = true\nsingletons.Camera.distance = 20\n'
                "[entities]\nfloor.Look = {}\nsun.DirectionalLight = {}\n"
                f"ball = {{ Body = {{}}, Position = [3, 5, 0], ParticleEmitter.rate_over_distance = {rate} }}\n"
            )
            shot = ("--ticks", "50", "--screenshot", "a.png", "--set", f"window.quality={tier}", "--json", *SMALL)
            summary = json.loads(self.shoal("run", "a.toml", "--headless", *shot)[0])
            return summary["picture"]["draws"], read_png(self.folder / "a.png")

        plain = picture(0, "low")
        self.assertLess(plain[0], picture(0, "high")[0])
        self.assertNotEqual(plain[1], picture(50, "low")[1])

    def test_the_debugger_raises_no_error_under_opengl_es(self):
        shot = ("--ticks", "1", "--screenshot", "a.png", "--set", "window.opengl_es=true", "--debugger")
        self.assertEqual(self.shoal("run", "danmaku", "--headless", *shot)[1], "")

    def test_a_scene_shows_its_looks_and_reports_a_shader_that_is_wrong(self):
        (self.folder / "bad.glsl").write_text("void paint(inout Pixel p) {\n  p.colour.r = 1.0;\n}")
        (self.folder / "a.toml").write_text(
            'entities.far = { Position = [900, 0, 0], Look = { color = [1, 1, 0, 1], shader = "bad.glsl" } }'
        )
        _, err = self.shoal("run", "a.toml", "--headless", "--ticks", "1", "--screenshot", "a.png", *SMALL)
        self.assertRegex(err, r"'bad.glsl' does not compile: vertex shader: 0:2.*colour")
        self.assertGreater(yellow_pixels(self.folder / "a.png"), 5000)


class RealWindow(WindowTest):
    def drive(self, *commands):
        """Opens an empty cube, sends each command, presses Escape, and returns the last picture."""
        process = self.start("run", "boids", "--set", "boids.count=0", "--screenshot", "last.png", *SMALL, env=self.env)
        window = self.focus()
        for command in commands:
            self.xdotool(*command.replace("WINDOW", window).split())
        self.xdotool("key", "Escape")
        self.finish(process)
        return below_the_text(self.folder / "last.png")

    def test_the_window_has_the_same_run_and_pixels_as_headless(self):
        out, _ = self.finish(
            self.start("run", "boids", "--ticks", "45", "--json", "--screenshot", "window.png", *SMALL, env=self.env)
        )
        headless = self.summary("--ticks", "45", "--screenshot", "headless.png", *SMALL)
        self.assertEqual((json.loads(out)["ticks"], json.loads(out)["state_hash"]), (45, headless["state_hash"]))
        self.assertTrue(below_the_text(self.folder / "window.png") == below_the_text(self.folder / "headless.png"))

    def test_a_screenshot_needs_no_egl_where_there_is_a_display(self):
        shot = ("run", "boids", "--headless", "--ticks", "1", "--screenshot", "a.png", *SMALL)
        self.finish(self.start(*shot, env={**self.env, "SDL_VIDEO_EGL_DRIVER": "libnothing.so"}))
        self.assertGreater(yellow_pixels(self.folder / "a.png"), 10)

    def test_the_camera_answers_its_controls_and_nothing_else(self):
        still = self.drive()
        self.assertTrue(self.drive("mousemove_relative 40 10") == still)
        self.assertFalse(self.drive("mousedown 1", "mousemove_relative 40 10", "mouseup 1") == still)
        self.assertFalse(self.drive("click 4") == still)
        self.assertFalse(self.drive("key Left") == still)

    def test_a_covered_window_runs_the_ticks_of_each_wait_for_the_display(self):
        covered = {**self.env, "LD_PRELOAD": os.environ["COVERED_WINDOW"]}
        self.finish(
            self.start(
                "run", "boids", "--set", "boids.count=10", "--ticks", "200", "--trace", "a.json", *SMALL, env=covered
            )
        )
        spans = json.loads(self.shoal("inspect", "a.json", "--json")[0])["spans_by_name"]
        self.assertEqual(spans["tick"], 200)
        self.assertLessEqual(spans["frame"], 6)

    def test_the_picture_follows_the_size_of_the_window(self):
        picture = self.drive("windowsize --sync WINDOW 400 300")
        self.assertEqual((len(picture[0]), len(picture)), (3 * 400, 300 - 70))


if __name__ == "__main__":
    unittest.main()
