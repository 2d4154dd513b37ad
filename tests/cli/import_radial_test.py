"""Radial machines, splitters and gaps in other programs' files, against the shapes that were written."""

import math
import re
from dataclasses import replace

import foreign_files as files
from foreign_files import IMPELLER, STATOR, Row, bend
from import_case import COARSE, CONDITIONS, ImportCase

SPLITTER = replace(IMPELLER, cut=0.4, turn=math.pi / 12)
DIFFUSER = replace(IMPELLER, start=0.11, chord=0.03, angles=lambda _: (60, 50), rpm=0, count=19)
MESH = (*COARSE, "--set", "mesh.nodes=[57,17,9]")


class RadialImportTest(ImportCase):
    def assert_bend(self) -> None:
        """Each wall is straight, then a quarter circle, then straight, and never goes back."""
        for name, radius in (("hub.csv", 0.06), ("casing.csv", 0.04)):
            points = self.numbers(name)
            self.assertEqual([x + r for x, r in points], sorted(x + r for x, r in points))
            for x, r in points:
                self.assertAlmostEqual(math.hypot(max(x, 0), max(0.1 - r, 0)), radius, delta=2e-4)

    def speeds(self) -> list[float]:
        return [float(value) for value in re.findall(r"^    rpm: (\S+)", self.case(), re.MULTILINE)]

    def test_every_format_gives_the_impeller_that_it_was_written_from(self) -> None:
        for text in (files.deck([IMPELLER, DIFFUSER]), files.geomturbo([IMPELLER, DIFFUSER])):
            self.convert(text)
            self.assert_blade("rotor.csv", IMPELLER)
            self.assert_blade("stator.csv", DIFFUSER)
            self.assert_bend()
            self.assertEqual(self.speeds(), [15000, 0])
        for texts in (
            files.geomturbo([IMPELLER], 0.001, SPLITTER),
            files.turbogrid(IMPELLER, 1, SPLITTER),
            files.turbogrid(IMPELLER, 1, SPLITTER, splitter_first=True),
        ):
            self.convert(texts)
            self.assert_blade("rotor.csv", IMPELLER)
            self.assert_blade("rotor_splitter.csv", SPLITTER)
            self.assert_bend()

    def test_a_bend_between_two_rows_is_kept(self) -> None:
        def crossover(way: float, span: float) -> tuple[float, float]:
            angle = min(max(way / 0.02, 0), math.pi)
            radius = 0.015 + 0.01 * span
            return -radius * math.cos(angle), 0.2 + radius * math.sin(angle) + min(
                way, 0, 0.02 * math.pi - way
            )

        outward = replace(DIFFUSER, start=-0.04, path=crossover, room=1.4)
        self.convert(files.deck([outward, replace(outward, start=0.073)]).replace("2 10 10", "0 10 10"))
        self.assertGreater(max(r for _, r in self.numbers("casing.csv")), 0.2 + 0.9 * 0.025)
        x = [x for x, _ in self.numbers("casing.csv")]
        self.assertEqual(x, sorted(x))

    def test_two_sections_are_joined_as_their_program_would(self) -> None:
        row = replace(IMPELLER, spans=(0, 1))
        pairs = list(zip(row.loop(0), row.loop(1), strict=True))

        def middle() -> list[list[float]]:
            return [p[1:] for p in self.numbers("rotor.csv") if p[0] == 3]

        self.convert(files.turbogrid(row))
        ruled = []
        for (x0, r0, t0), (x1, r1, t1) in pairs:
            y, z = (r0 * math.cos(t0) + r1 * math.cos(t1)) / 2, (r0 * math.sin(t0) + r1 * math.sin(t1)) / 2
            ruled.append(((x0 + x1) / 2, math.hypot(y, z), math.atan2(z, y)))
        self.assert_points(middle(), ruled)
        self.convert(files.deck([row]))
        mean = [
            ((a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[1] * a[2] + b[1] * b[2]) / (a[1] + b[1]))
            for a, b in pairs
        ]
        self.assert_points(middle(), mean)

    def test_walls_that_are_short_or_missing_run_on_along_the_flow(self) -> None:
        self.assertIn("run on", self.convert(files.deck([replace(IMPELLER, room=0.001)])))
        self.assertGreater(self.numbers("hub.csv")[-1][1], bend(0.095, 0)[1])
        text = re.sub(r"(?s)NI_BEGIN CHANNEL.*NI_END CHANNEL", "", files.geomturbo([IMPELLER, DIFFUSER]))
        self.assertIn("no hub or shroud", self.convert(text))
        for name, span in (("hub.csv", 0), ("casing.csv", 1)):
            first, *_, last = self.numbers(name)
            self.assertLess(math.dist(first, bend(first[0], span)), 2e-3)
            self.assertAlmostEqual(last[0], bend(1, span)[0], places=6)
            self.assertTrue(first[0] < -0.01 and last[1] > bend(0.145, span)[1])

    def test_walls_turn_where_the_deck_says_by_meridional_distance(self) -> None:
        self.convert(files.deck([IMPELLER]).replace("JROT\n1 31", "JROT\n3 29"))
        hub = re.findall(r"hub: \{rpm: 15000, from: (\S+) m, to: (\S+) m\}", self.case())[0]
        # Half way from each edge to the next station.
        self.assertLess(math.dist([float(end) for end in hub], (-0.0045, 0.0945)), 1e-3)
        self.assertLess(float(re.findall(r"casing: \{rpm: 15000, from: (\S+) m\}", self.case())[0]), -0.027)

    def test_gaps_at_either_wall_may_change_along_the_chord(self) -> None:
        self.convert(files.deck([Row(gap=(0.01, 0.02)), replace(STATOR, hub_gap=(0.02, 0.01))]))
        self.assertRegex(self.case(), r"(?s)tip_gap: \[0.5 mm, 1 mm\].*stator.*hub_gap: \[1 mm, 0.5 mm\]")
        self.assertRegex(self.case(), r"hub_gap: .*\n\ninlet")
        printed = self.convert(files.geomturbo([Row(gap=(3e-4, 3e-4), hub_gap=(0, 8e-4))], 0.001))
        self.assertIn("hub_gap: [0.05 mm, 0.8 mm]\n    tip_gap: 0.3 mm", self.case())
        self.assertIn("and not 0 mm", printed)

    def test_an_assumed_point_tells_wheels_from_vanes(self) -> None:
        def inward(way: float, span: float) -> tuple[float, float]:
            x, r = bend(0.09 - way, span)
            return -x, r

        turbine = replace(IMPELLER, path=inward, angles=lambda span: (0, -45 - 15 * span))
        nozzle = replace(turbine, start=-0.05, chord=0.03, angles=lambda _: (0, 70), count=19)
        for rows, turning in (
            ([DIFFUSER], [0]),
            ([IMPELLER, DIFFUSER], [1, 0]),
            ([turbine], [1]),
            ([nozzle, turbine], [0, 1]),
        ):
            self.convert(files.geomturbo(rows, speeds=False))
            self.assertEqual([(rpm > 0) - (rpm < 0) for rpm in self.speeds()], turning)
        self.assertIn("Check the sign", self.convert(files.geomturbo([replace(IMPELLER, rpm=-15000)])))

    def test_an_impeller_with_splitters_runs_as_imported(self) -> None:
        def narrowing(way: float, span: float) -> tuple[float, float]:
            return bend(way, span * 0.04 / bend(way, 0)[1])

        main, splitter = (replace(row, path=narrowing) for row in (IMPELLER, SPLITTER))
        self.convert(files.geomturbo([main], splitter=splitter, speeds=False))
        self.bladerow("run", f"{self.out}/case.yaml", "--out", "result", *MESH)
        result = self.summary("result")
        self.assertLess(abs(result["rows"][0]["incidence"]), 12)
        work = self.speeds()[0] * math.pi / 30 * result["outlet"]["tangential_velocity"]
        radius = bend(0.09 * (1 + self.value("downstream")), 0)[1]
        radius = min(radius, self.numbers("hub.csv")[-1][1])
        self.assertAlmostEqual(result["power"] / (self.value("mass_flow") * work * radius), 1, delta=0.03)

    def test_the_files_serve_as_they_are(self) -> None:
        row = replace(IMPELLER, gap=(4e-4, 2e-4))
        self.write(files.turbogrid(row, 2, SPLITTER) | {"a.geomTurbo": files.geomturbo([row], 1, SPLITTER)})

        def check(hub: str, casing: str, blade: str, more: str = "", code: int = 0) -> str:
            rows = f"rows: [{{sections: {blade}, blade_count: 12, rpm: 15000{more}}}]"
            self.write({"own.yaml": f"passage: {{hub: {hub}, casing: {casing}}}\n{rows}\n{CONDITIONS}"})
            return self.bladerow("check", "own.yaml", *MESH, code=code)

        def facts(text: str) -> list[str]:
            return re.findall(r"^ *(?:chord|throat|exit radius|A splitter) .*", text, re.MULTILINE)

        self.convert({"a.geomTurbo": files.geomturbo([row], 1, SPLITTER)})
        wanted = facts(
            self.bladerow("check", f"{self.out}/case.yaml", *MESH, "--set", "mesh={nodes: [57,17,9]}")
        )
        self.assertEqual(len(wanted), 4)
        for names in (["a.geomTurbo"] * 3, ["hub.curve", "shroud.curve", "profile.curve"]):
            printed = check(
                names[0], names[1], names[2], f", tip_gap: 3e-4, splitters: [{{sections: {names[2]}}}]"
            )
            self.assertEqual(facts(printed), wanted)
            self.assertNotIn("not used", printed)
        printed = check("a.geomTurbo", "a.geomTurbo", "a.geomTurbo")
        self.assertIn("1 splitter, not used", printed)
        self.assertIn("`tip_gap: [0.4 mm, 0.2 mm]`", printed)
        two = ", splitters: [{sections: row.inf}, {sections: row.inf}]"
        self.assertIn("no splitter 2", check("row.inf", "row.inf", "row.inf", two, code=2))

    def test_a_long_vaneless_space_does_not_count_as_blade_speed(self) -> None:
        self.convert(files.geomturbo([IMPELLER]))
        for rpm, warned in ((60000, False), (80000, True)):
            printed = self.bladerow("check", f"{self.out}/case.yaml", *MESH, "--set", f"rows.0.rpm={rpm}")
            self.assertEqual("tip Mach number" in printed, warned)
