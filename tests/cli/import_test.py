"""Other programs' files, checked against the analytic machine that they were written from."""

import math
import random
import re
from dataclasses import replace

import foreign_files as files
from foreign_files import STATOR, Row
from import_case import COARSE, CONDITIONS, INVISCID, ImportCase
from program import PROGRAM

ROTOR = Row()


class ImportTest(ImportCase):
    def assert_walls(self, start: float, end: float) -> None:
        for name, radius in (("hub.csv", 0.2), ("casing.csv", 0.25)):
            x, r = zip(*self.numbers(name), strict=True)
            self.assertEqual(list(x), sorted(set(x)))
            self.assertLess(math.dist((x[0], x[-1], min(r), max(r)), (start, end, radius, radius)), 1e-8)

    def test_every_format_gives_the_blade_that_it_was_written_from(self) -> None:
        self.convert(files.deck([ROTOR, STATOR]))
        self.assert_blade("rotor.csv", ROTOR)
        self.assert_blade("stator.csv", STATOR)
        self.assert_walls(-0.02, 0.12)
        self.assertEqual([self.value(k) for k in ("rpm", "blade_count", "viscosity")], [6000, 40, 1.8e-5])
        self.assertAlmostEqual(self.value("gas_constant"), 1005 * 0.4 / 1.4, places=3)
        for unit in (1, 0.0254):
            self.convert(files.geomturbo([ROTOR, STATOR], unit))
            self.assert_blade("rotor.csv", ROTOR)
            self.assert_blade("stator.csv", STATOR)
            self.assert_walls(-0.04, 0.14)
            self.assertLess(self.case().index("rotor.csv"), self.case().index("stator.csv"))
        for axis in range(3):
            self.convert(files.turbogrid(ROTOR, axis))
            self.assert_blade("rotor.csv", ROTOR)
            self.assert_walls(-0.04, 0.08)

    def test_a_blade_across_half_a_turn_a_left_hand_and_a_backward_flow(self) -> None:
        self.convert(files.turbogrid(replace(ROTOR, turn=math.pi)))
        thetas = [p[3] for p in self.numbers("rotor.csv") if p[0] == 1]
        self.assertLess(max(thetas) - min(thetas), 0.3)
        left = files.turbogrid(ROTOR)
        left["row.inf"] += "Coordinate System Orientation: Lefthanded\n"
        self.convert(left)
        mirrored = [(x, r, -theta) for span in ROTOR.spans for x, r, theta in ROTOR.loop(span)]
        self.assert_points([p[1:] for p in self.numbers("rotor.csv")], mirrored)
        backward = replace(ROTOR, path=lambda way, span: files.annulus(-way, span))
        self.assertIn("turned end for end", self.convert(files.geomturbo([backward])))
        self.assert_points([p[1:] for p in self.numbers("rotor.csv")], mirrored)
        self.assertEqual(self.value("rpm"), -6000)

    def test_units_that_are_missing(self) -> None:
        text = files.geomturbo([ROTOR], 0.001).replace("UNITS-FACTOR 0.001\n", "")
        self.assertIn("lengths are in mm", self.convert(text))
        self.assert_blade("rotor.csv", ROTOR)
        self.assertNotIn("lengths are in", self.convert(text.replace("units 1", "units 0.001")))
        self.assert_walls(-0.04, 0.08)
        self.convert(files.geomturbo([ROTOR], 0.3048).replace("0.3048", "1"), "--units", "ft")
        self.assert_blade("rotor.csv", ROTOR)

    def test_a_deck_as_people_save_it(self) -> None:
        text = files.deck([ROTOR])
        self.convert(text)
        clean = self.contents(self.out)
        for old, new in (
            ("\n", "\r\n"),
            ("1005 1.4", "1.005D3,1.4  CP AND GAMMA 7 7"),
            ("1e5 1e5 1e5", "2*1e5\n\n 1e5 5"),
            ("SECTION\n0 0 0", "SECTION\n0 IF_DESIGN"),
            ("ITIMST\n3", "\n\nITIMST\n4\n2 -1 0 0.4 1"),
            ("NEW_GRID\n0", "NEW_GRID\n+0\t\t"),
        ):
            self.convert(text.replace(old, new))
            self.assertEqual(self.contents(self.out), clean, new)

    def test_conditions_gaps_and_walls_of_a_deck(self) -> None:
        text = files.deck([replace(ROTOR, gap=(0.01, 0.01))])
        for old, new in (
            ("1e5 1e5 1e5", "9e4 1e5 1e5"),
            ("YAW\n0 0 0", "YAW\n5 0 -5"),
            ("IPOUT\n0", "IPOUT\n1"),
            ("JROT\n1 31", "JROT\n3 29"),
            ("TRANSITION\n0 0", "TRANSITION\n16 4"),
            ("100 5 0", "100 5 2"),
            ("IF_ROUGH\n0 0 0", "IF_ROUGH\n1 1 0"),
        ):
            text = text.replace(old, new)
        printed = self.convert(text)
        self.assertEqual(self.numbers("inlet.csv"), [[0, 0.9, 5], [0.25, 1, 0], [1, 1, -5]])
        self.assertEqual(self.numbers("outlet.csv"), [[0, 98000], [1, 99000]])
        self.assertEqual([self.value(key) for key in ("tip_gap", "upper", "lower")], [0.5, 0.5, 0])
        self.assertTrue(-0.0067 < self.value("from") < 0 and 0.04 < self.value("to") < 0.0467)
        self.assertIn("slip: [casing]", self.case())
        for note in ("left out: the cooling flows", "left out: the bleed flows", "left out: the thickness"):
            self.assertIn(note, printed)
            self.assertIn("# " + note, self.case())
        self.bladerow("check", f"{self.out}/case.yaml", *COARSE)
        self.convert(
            files.deck([ROTOR]).replace("0 0 1 0 0 0.5", "0 2 1 0 0 0.5").replace("YAW\n0", "YAW\n-45")
        )
        self.assertAlmostEqual(self.numbers("inlet.csv")[0][1], 200 * math.pi * 0.2 - 100, places=4)

    def test_a_deck_s_reynolds_number_is_met(self) -> None:
        vane = replace(STATOR, angles=lambda _: (0, 50))
        self.convert(files.deck([vane]).replace("1.8 0.5", "4e5 0.5").replace("98000 99000", "8e4 8e4"))
        cold = 300 * 0.8 ** (1 / 3.5)
        sutherland = (cold / 300) ** 1.5 * 410.4 / (cold + 110.4)
        flux = 8e4 / (287.14 * cold) * math.sqrt(2 * 1005 * (300 - cold))
        self.assertAlmostEqual(flux * 0.04 / (self.value("viscosity") * sutherland) / 4e5, 1, places=3)

    def test_rows_are_closed_up_and_walls_may_be_given_apart(self) -> None:
        self.convert(files.deck([ROTOR, replace(STATOR, start=1)]).replace("2 10 10", "1 10 10"))
        self.assertAlmostEqual(self.numbers("stator.csv")[0][1], 0.08, delta=2e-4)
        walls = "2\n0 300\n0.2 0.2\n2\n0 300\n0.25 0.25\n*\nKIN"
        text = files.deck([replace(ROTOR, spans=(-0.1, 0.5, 1.2))])
        self.convert(text.replace("INSURF\n3 0", "INSURF\n3 3").replace("*\nKIN", walls))
        self.assert_walls(-0.02, 0.06)

    def test_a_designed_blade_is_restaggered_and_leant(self) -> None:
        self.convert(files.deck([replace(ROTOR, rpm=0, points=41)], files.designed_section))
        for number, span in enumerate(ROTOR.spans):
            loop = [(x, r * theta) for n, x, r, theta in self.numbers("stator.csv") if n == number + 1]
            camber = {x: (y + other) / 2 for x, y in loop for at, other in loop if at == x and other != y}
            (front, low), *_, (back, high) = sorted(camber.items())
            self.assertAlmostEqual(math.degrees(math.atan2(high - low, back - front)), 30, delta=0.01)
            # The pivot is the station after the middle, a fortieth of a chord on.
            moved = 0.001 * (math.tan(math.radians(40)) - math.tan(math.radians(30)))
            self.assertAlmostEqual(camber[0.02], math.radians(5) * 0.05 * span, delta=1.01 * moved)
            width = max(abs(y - other) for x, y in loop for at, other in loop if at == x == 0.012)
            self.assertAlmostEqual(width * math.cos(math.radians(30)) / math.cos(math.radians(40)), 0.0024, 6)

    def test_a_cascade_of_flat_plates_at_a_large_radius_turns_nothing(self) -> None:
        plate = Row(angles=lambda _: (30, 30), rpm=0, count=1000, thickness=0, spans=(0, 1))
        text = files.deck([replace(plate, path=lambda way, span: (way, 5 + 0.05 * span))])
        self.assertIn("no thickness", self.convert(text.replace("YAW\n0 0 0", "YAW\n30 30 30")))
        self.bladerow("run", f"{self.out}/case.yaml", "--out", "plates", *INVISCID, *COARSE)
        self.assertAlmostEqual(self.summary("plates")["outlet"]["flow_angle"], 30, delta=0.2)

    def test_a_trailing_edge_is_squared_off_for_a_cusp(self) -> None:
        def rounded(row: Row, span: float) -> str:
            lines = files.deck_section(row, span).split("\n")
            lines[-10:-6] = ["4*0 23*0.002 0.001 0 3*0", "", "", ""]
            return "\n".join(lines)

        text = files.deck([replace(ROTOR, points=26)], rounded)
        self.convert(text.replace("IF_ANGLES\n0 0", "IF_ANGLES\n1 0\n0 3 0"), "--unchecked")
        upper, lower = (r * theta for n, x, r, theta in self.numbers("rotor.csv") if n == 1 and x == 0.04)
        self.assertAlmostEqual(upper - lower, 0.002, places=8)

    def test_a_blade_to_blade_deck_is_a_stream_tube(self) -> None:
        self.assertIn("stream tube", self.convert(files.tube_deck(ROTOR)))
        hub, casing = self.numbers("hub.csv"), self.numbers("casing.csv")
        middle = len(hub) // 2
        self.assertAlmostEqual(casing[middle][1] - hub[middle][1], 0.05 * 0.08 * 0.9, places=6)
        self.assertIn("slip: [hub, casing]", self.case())
        self.bladerow("run", f"{self.out}/case.yaml", *INVISCID, *COARSE, "--set", "mesh.nodes=[49,17,2]")

    def test_an_assumed_operating_point_meets_the_blades(self) -> None:
        vane = Row(angles=lambda _: (0, 62), rpm=0)
        bucket = Row(start=0.06, angles=lambda span: (25 - 30 * span, -58))
        for rows, speeds in (([ROTOR, STATOR], False), ([ROTOR], True), ([vane, bucket], False)):
            printed = self.convert(files.geomturbo(rows, speeds=speeds))
            self.assertIn("holds no operating point", printed)
            rpm = [float(value) for value in re.findall(r"rpm: (\S+)", self.case())]
            self.assertEqual([value > 0 for value in rpm], [row.rpm > 0 for row in rows])
            self.bladerow("run", f"{self.out}/case.yaml", "--out", self.out + "/result", *COARSE)
            for row in self.summary(self.out + "/result")["rows"]:
                self.assertLess(abs(row["incidence"]), 12)

    def test_the_files_serve_as_they_are_and_are_stored_as_tables(self) -> None:
        names = files.turbogrid(ROTOR) | {"two.dat": files.deck([ROTOR, STATOR])}
        self.write(names | {"row.geomTurbo": files.geomturbo([ROTOR], 0.001)})

        def check(hub: str, casing: str, sections: str, code: int = 0) -> str:
            row = f"rows: [{{sections: {sections}, blade_count: 40, rpm: 6000}}]\n"
            row += "mesh: {upstream: 0.4, downstream: 0.4}"
            self.write({"own.yaml": f"passage: {{hub: {hub}, casing: {casing}}}\n{row}\n{CONDITIONS}"})
            return self.bladerow("check", "own.yaml", *COARSE, code=code)

        def chords(text: str) -> list[str]:
            return re.findall(r"^ *(?:axial chord|chord|throat) .*", text, re.MULTILINE)

        table = "".join(
            f"{span} {x} {r} {theta}\n" for span in ROTOR.spans for x, r, theta in ROTOR.loop(span)
        )
        self.write({"plain.txt": "section x r theta\n" + table})
        wanted = chords(check("0.2", "0.25", "plain.txt"))
        self.assertTrue(wanted)
        for name in ("row.geomTurbo", "row.inf"):
            self.assertEqual(chords(check(name, name, name)), wanted)
        self.assertIn("bladerow import two.dat", self.bladerow("run", "two.dat", code=2))
        self.assertIn("the file has 2 rows", check("two.dat", "two.dat", "two.dat", code=2))
        self.assertIn("another program's file", check("0.2", "0.25", "{file: plain.txt, row: 1}", code=2))
        self.assertEqual(chords(check("hub.curve", "shroud.curve", "profile.curve")), wanted)
        (self.folder / "row.inf").unlink()
        bare = [f"{{file: {name}.curve, units: cm}}" for name in ("hub", "shroud", "profile")]
        printed = check(bare[0], bare[1], bare[2])
        self.assertEqual(chords(printed), wanted)
        self.assertIn("axis is taken to be z", printed)
        self.assertEqual(chords(check(bare[0], "two.dat", "{file: two.dat, row: 1}")), wanted)
        self.bladerow("run", "own.yaml", "--out", "own", "--steps", "2", *COARSE)
        for name in ("hub.curve", "two.dat"):
            (self.folder / name).unlink()
        self.bladerow("post", "own")

    def test_a_table_with_a_comment_on_every_row_is_no_deck(self) -> None:
        self.write({"hub.dat": "# hub\n" + "".join(f"# point\n{n - 3} 0.2\n" for n in range(9))})
        self.convert(files.deck([ROTOR]))
        self.bladerow("check", f"{self.out}/case.yaml", *COARSE, "--set", "passage.hub=hub.dat")

    def test_what_cannot_be_solved_is_refused_by_name(self) -> None:
        deck = files.deck([ROTOR])
        old = "TITLE\n" + "   46    0   46    0 9000    0    0    2    2    1\n" + "    0" * 12 + "\n"
        for text, cause in (
            (old, "old format"),
            (deck.replace("IM KM\n4", "IM KM\n2"), "throughflow"),
            (deck.replace("ITIMST\n3", "ITIMST\n6\n150 0.01 0.002 2 998"), "gases only"),
            (deck.replace("ROWS\n1", "ROWS\n2000000000"), ":15: the number of rows is 2000000000"),
            (deck.replace("INSURF\n3", "INSURF\n99999"), "limit of 1000000 points"),
            (deck.replace("1005 1.4", "1005 1.4O"), ":3: expected CP and GAMMA"),
            (files.geomturbo([ROTOR]).replace("+25", "+4000000000", 1), "but only"),
            (files.geomturbo([ROTOR]).replace("+25", "+24", 1), "more than the 24 points"),
            (files.geomturbo([ROTOR]).replace("curve shroud", "curve nozzle"), "bypass"),
            ("x, y\n0, 0\n1, 1\n2, 0\n", "needs no import"),
        ):
            self.assertIn(cause, self.convert(text, code=2))
        self.assertIn("--unchecked", self.convert(files.deck([ROTOR, replace(STATOR, start=0.0402)]), code=2))
        self.convert(files.deck([ROTOR, replace(STATOR, start=0.0402)]), "--unchecked")

    def test_a_file_that_is_cut_short_or_damaged_gets_its_line(self) -> None:
        chance = random.Random(16)
        for text in (files.deck([ROTOR, STATOR]), files.geomturbo([ROTOR])):
            lines = text.splitlines()
            for count in chance.sample(range(5, len(lines) - 4), 15):
                printed = self.convert("\n".join(lines[:count]), code=2)
                self.assertRegex(printed, rf"machine.dat:{count}: .*(expected|should follow)")
            numeric = [n for n, line in enumerate(lines) if re.match(r"-?\d+\.\d{6,}\s", line)]
            for n in chance.sample(numeric, 10):
                printed = self.convert("\n".join([*lines[:n], "O" + lines[n], *lines[n + 1 :]]), code=2)
                self.assertIn(f"machine.dat:{n + 1}: expected", printed)
        curves = files.turbogrid(ROTOR)
        cut = curves["profile.curve"].splitlines()[:-20]
        self.assertIn(f"curve:{len(cut)}: ", self.convert(curves | {"profile.curve": "\n".join(cut)}, code=2))

    def test_a_title_stays_text_and_an_edited_case_is_kept(self) -> None:
        self.convert({'a "b": {c}.dat': files.deck([ROTOR]).replace("A ROW", "x: [1, #\t\u2028y")})
        self.assertIn('a "b": {c}', self.bladerow("check", f"{self.out}/case.yaml", *COARSE))
        again = (PROGRAM, "import", 'a "b": {c}.dat', "--out", self.out)
        self.finish(self.start(*again))
        self.write({f"{self.out}/case.yaml": self.case() + "# mine\n"})
        before = self.contents()
        self.assertIn("already there", self.finish(self.start(*again), 2))
        self.assertEqual(self.contents(), before)
