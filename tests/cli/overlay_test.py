"""`overlay`, a sweep's overlays and blade columns, and the report's plots as pictures."""

import json
import re
import shutil
import sys
import unittest

from program import IN_3D, SOURCE, ProgramTest

THIN = ("--set", "rows.0.shape.thicken_front=-30 %")
NO_FIELDS = ("--set", "output.fields=false")
HOSTILE = '<img src=x onerror="console.log(1)">, "&amp;</svg><script>console.log(2)</script>'
BLADE_COLUMNS = [
    "deviation",
    "surface_diffusion",
    "diffusion_factor",
    "peak_isentropic_mach",
    "zweifel_coefficient",
    "throat",
]


class Overlay(ProgramTest):
    def page(self, folder: str) -> str:
        return (self.folder / folder / "report.html").read_text()

    def line(self, page: str, label: str) -> list[float]:
        """The numbers in a line of the table of differences."""
        cells = re.findall(f"<tr><td>{re.escape(label)}</td>(.*?)</tr>", page)[0].replace("&#8722;", "-")
        return [float(cell) for cell in re.findall(r">([-+.\d]+)<", cells)]

    def test_tables_and_stored_flows_give_one_page_whose_changes_are_those_of_the_summaries(self) -> None:
        viscous = (*IN_3D, "--set", "flow=turbulent", "--steps", "20")
        self.solve("fat", *viscous)
        self.solve("thin", *viscous, *THIN)
        self.assertIn("its status is completed", self.bladerow("overlay", "fat", "thin/", "--out", "a"))
        self.bladerow("overlay", "fat/solution.cgns", "thin/solution.cgns", "--out", "b")
        page = self.page("a")
        self.assertEqual(page, self.page("b"))
        for words in (
            "Sections at 10",
            "Surface Mach number at 50",
            "Skin friction at 90",
            "Exit flow angle",
        ):
            self.assertIn(f'aria-label="{words}', page)
        self.assertIn("<th>fat</th><th>thin</th>", page)
        fat, thin = (self.summary(name)["rows"][0]["loss_coefficient"] for name in ("fat", "thin"))
        for shown, value in zip(self.line(page, "Loss coefficient"), (fat, thin, thin - fat), strict=True):
            self.assertAlmostEqual(shown, value, delta=6e-6)

    @unittest.skipUnless(shutil.which("chromium"), "no Chromium")
    def test_it_opens_in_chromium_with_unlike_results_and_names_stay_text(self) -> None:
        name = json.dumps(HOSTILE)
        second = "rows.1={pitch: 32 mm, axial_offset: 60 mm, profile: none}"
        self.solve("a", *NO_FIELDS, "--set", f"name={name}", "--set", f"rows.0.name={name}", "--set", second)
        self.solve("b", *IN_3D, "--steps", "5")
        self.bladerow("potential", "vane.yaml", "--out", "c", "--panels", "60")
        self.bladerow("overlay", "a", "b", "c", "--label", HOSTILE, "--label", "=1+1", "--label", "c")
        seen = self.finish(
            self.start(sys.executable, SOURCE / "tests/report/browse.py", "results/overlay/report.html")
        )
        self.assertEqual(
            seen.splitlines()[1:],
            [
                "title: Overlay of 3 results",
                f"headings: Overlay of 3 results|{HOSTILE}",
                "img elements: 0",
                "unreadable images: 0",
            ],
        )

    def test_a_radial_row_is_unrolled_and_its_splitter_is_shown(self) -> None:
        vane = "{leading_r: 112 mm, trailing_r: 150 mm, angles: 45, thickness: 0.5 mm}"
        settings = ("rows.0.nodes=[49,17,5]", "rows.1.nodes=[33,9,5]", f"rows.1.sections=[{vane}]")
        run = ("run", SOURCE / "cases/centrifugal.yaml", "--steps", "2", "--set=output.report=false")
        run += tuple(f"--set={setting}" for setting in settings)
        self.bladerow(*run, "--out", "split", *NO_FIELDS)
        self.bladerow(*run, "--out", "plain", "--set", "rows.0.splitters=null")
        self.bladerow("overlay", "split", "plain/solution.cgns", "--out", "o")
        page = self.page("o")
        self.assertEqual(page.count('aria-label="Mach number on splitter 1'), 3)
        self.assertIn("m / meridional chord", page)
        # A spiral at 45 degrees unrolls to a diagonal, and both axes have one scale.
        plot = re.findall('aria-label="Sections at 50.*?</svg>', page, re.DOTALL)[1]
        lines = re.findall(r'stroke-width="1.6" d="([^"]*)"', plot)
        numbers = [float(number) for number in re.findall(r"[\d.]+", max(lines, key=len))]
        width, height = (max(part) - min(part) for part in (numbers[::2], numbers[1::2]))
        self.assertAlmostEqual(height / width, 1, delta=0.02)

    def test_what_it_cannot_use_is_refused_and_nothing_is_replaced(self) -> None:
        self.solve("a", *NO_FIELDS)
        shutil.copytree(self.folder / "a", self.folder / "cut")
        table = self.folder / "cut/surface.csv"
        table.write_text(table.read_text()[:-20])
        (self.folder / "empty").mkdir()
        before = self.contents()
        for words, cause in [
            (("a",), "RESULT RESULT"),
            (("a", "empty"), "empty has no summary.json"),
            (("a", "missing"), "missing"),
            (("a", "vane.yaml"), "vane.yaml"),
            (("a", "cut"), r"cut/surface.csv:\d+: it is cut short"),
            (("a", "a", "--label", "one"), "2 results and 1 label"),
            (("a", "a", "--out", "a"), "a folder of its own"),
        ]:
            self.assertRegex(self.bladerow("overlay", *words, code=2), cause)
        self.assertEqual(self.contents(), before)

    def test_a_sweep_of_shapes_overlays_its_points_and_lists_each_rows_figures(self) -> None:
        blade = "{axial_chord: 40 mm, inlet_angle: -55, exit_angle: 40}"
        second = f"{{pitch: 30 mm, axial_offset: 55 mm, profile: {blade}}}"
        sweep = ("sweep", "vane.yaml", *NO_FIELDS, "--set", f"rows.1={second}", "--out", "s")
        sweep += ("--vary", "rows.0.shape.bend_exit=-3:3:3")
        self.bladerow(*sweep)
        points = self.table("s/sweep.csv")
        for point in points:
            for prefix, row in zip(
                ("", "rows.1."), self.summary(f"s/{point['folder']}")["rows"], strict=True
            ):
                for column in BLADE_COLUMNS:
                    self.assertAlmostEqual(float(point[prefix + column]), row[column], delta=1e-8)
        self.assertLess(float(points[0]["throat"]), float(points[2]["throat"]))
        for words in ("Blades side by side", ">bend_exit = -3<", ">bend_exit = 3<"):
            self.assertIn(words, self.page("s"))

        # A point that an earlier release stored has none of these figures.
        stored = self.folder / "s" / points[0]["folder"] / "point.json"
        old = json.loads(stored.read_text())
        old["figures"] = {k: v for k, v in old["figures"].items() if k.split(".")[-1] not in BLADE_COLUMNS}
        stored.write_text(json.dumps(old))
        self.bladerow(*sweep)
        self.assertEqual(self.table("s/sweep.csv"), points)
        self.assertEqual(json.loads(stored.read_text()), old)

    def test_post_draws_any_plot_of_the_report(self) -> None:
        moving = ("--set", "rows.0.blade_speed=-40", "--set", "outlet.static_pressure=0.8 bar")
        self.solve(
            "r", *IN_3D, *moving, "--set", "flow=turbulent", "--set", "output.report=true", "--steps", "5"
        )
        names = self.bladerow("post", "r", "--list-plots").split()
        self.assertEqual(len(set(names)), self.page("r").count('<svg class="plot"') - 1)  # the 3D view's key
        self.bladerow("post", "r", "--out", "p", "--plot", "Skin friction", "--plot", "flow-angle")
        pictures = self.contents("p")
        angles = {f"span-{a}-{b}-flow-angle.png" for a in ("absolute", "relative") for b in ("inlet", "exit")}
        self.assertEqual(set(pictures), {"layer-skin-friction.png", *angles})
        self.assertEqual({picture[:4] for picture in pictures.values()}, {b"\x89PNG"})
        self.assertEqual(len(set(pictures.values())), 5)
        self.assertIn("surface-mach-number", self.bladerow("post", "r", "--plot", "lift", code=2))
