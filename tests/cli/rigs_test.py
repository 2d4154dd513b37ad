"""What a rig sets and measures: a contracting stream tube, an exit pressure profile, and traverses."""

import json
import math

from program import IN_3D, PROGRAM, RANKS, ProgramTest

DUCT = """\
rows: [{pitch: 50 mm, profile: none}]
passage: {avdr: 1.25}
inlet: {total_pressure: 1 bar, total_temperature: 300}
outlet: {isentropic_mach: 0.6}
mesh: {nodes: [61, 9]}
output: {report: false, traverses: [{name: half way, x: 25 mm}]}
"""
CONE = """\
passage: {hub: [[0, 0.2], [0.3, 0.32]], casing: [[0, 0.23], [0.3, 0.34]]}
rows: [{blade_count: 60, profile: none}]
inlet: {total_pressure: 1 bar, total_temperature: 300}
outlet: {isentropic_mach: 0.4}
mesh: {nodes: [41, 5, 9]}
output: {report: false, traverses: [{name: ring, r: 0.27}]}
"""


def flux(mach: float) -> float:
    """Of air from 1 bar and 300 K, with no loss."""
    return 1e5 * math.sqrt(1.4 / (287.05 * 300)) * mach / (1 + 0.2 * mach**2) ** 3


def traverses(text: str) -> tuple[str, str]:
    return "--set", f"output.traverses=[{text}]"


class StreamTube(ProgramTest):
    def test_a_contraction_follows_one_dimensional_theory(self) -> None:
        (self.folder / "duct.yaml").write_text(DUCT)
        self.bladerow("run", "duct.yaml", "--out", "a")
        result = self.summary("a")
        flow = flux(0.6) * 0.05 / 1.25
        half = result["traverses"]["half way"]
        for plane, depth in ((result["inlet"], 1), (half, 0.9), (result["outlet"], 0.8)):
            self.assertAlmostEqual(plane["mass_flow"] / flow, 1, delta=0.002)
            self.assertAlmostEqual(flux(plane["mach"]) * 0.05 * depth / flow, 1, delta=0.002)
            self.assertAlmostEqual(plane["mixed_out"]["total_pressure"], 1e5, delta=30)
        self.bladerow("post", "a", "--out", "b", "--no-report")
        self.assertEqual(
            json.loads((self.folder / "b/traverses.json").read_text())["traverses"]["half way"], half
        )

    def test_a_blades_force_is_the_change_in_momentum(self) -> None:
        self.solve("a", "--set", "passage.avdr=1.2", "--set", "mesh.nodes=[81,25]")
        result = self.summary("a")
        turned = result["inlet"]["tangential_velocity"] - result["outlet"]["tangential_velocity"]
        force = result["rows"][0]["tangential_force"]
        self.assertAlmostEqual(force / (result["inlet"]["mass_flow"] * turned), 1, delta=0.005)
        self.assertAlmostEqual(result["mass_imbalance"], 0, delta=1e-4)

    def test_it_is_refused_where_it_would_be_ignored(self) -> None:
        self.assertIn("passage.avdr", self.solve("a", "--set", "passage.avdr=1.2", *IN_3D, code=2))
        self.assertIn(
            "passage.avdr", self.bladerow("potential", "vane.yaml", "--set", "passage.avdr=1.2", code=2)
        )


class ExitProfile(ProgramTest):
    def test_the_outlet_has_the_tables_pressures_or_their_shape(self) -> None:
        (self.folder / "exit.csv").write_text("span, static_pressure [kPa]\n1, 81\n0.5, 80.7\n0, 80\n")
        case = (self.folder / "vane.yaml").read_text().replace("isentropic_mach: 0.6", "profile: exit.csv")
        (self.folder / "vane.yaml").write_text(case)
        self.solve("a", *IN_3D)
        flow = 0.9 * self.summary("a")["outlet"]["mass_flow"]
        self.solve("b", *IN_3D, "--set", f"outlet.mass_flow={flow}")
        self.assertAlmostEqual(self.summary("a")["back_pressure"], 80e3, delta=5)
        self.assertAlmostEqual(self.summary("b")["outlet"]["mass_flow"] / flow, 1, delta=2e-4)
        for out in "ab":
            for line in self.table(f"{out}/span.csv"):
                span = float(line["span"])
                shape = (80 + 1.4 * min(span, 0.5) + 0.6 * max(span - 0.5, 0)) / 80
                pressure = float(line["static_pressure"]) / self.summary(out)["back_pressure"]
                self.assertAlmostEqual(pressure, shape, delta=1e-4)

    def test_a_bad_table_is_named(self) -> None:
        for text, words in (("0 80\n1 81", "kPa"), ("0.1 8e4\n1 8e4", "extend")):
            (self.folder / "exit.csv").write_text("span static_pressure\n" + text)
            said = self.solve("a", *IN_3D, "--set", "outlet.profile=exit.csv", code=2)
            self.assertIn("exit.csv:2", said)
            self.assertIn(words, said)


class Traverses(ProgramTest):
    def test_the_last_plane_is_the_outlet_and_a_wake_spans_one_pitch(self) -> None:
        self.solve("a", *traverses("{name: end, x: 80 mm}, {name: '<b> =wake', x: 51 mm}"))
        result = self.summary("a")
        self.assertLessEqual(set(result["outlet"]), set(result["traverses"]["end"]))
        wake = self.table("a/traverse-<b> =wake.csv")
        self.assertAlmostEqual(float(wake[-1]["y"]) - float(wake[0]["y"]), 0.032)
        self.assertEqual({line["x"] for line in wake}, {"0.051"})
        flow = sum(float(line["mass_flow"]) for line in wake)
        self.assertAlmostEqual(flow / result["inlet"]["mass_flow"], 1, delta=0.003)
        for key in ("mass_flow", "total_pressure", "flow_angle"):
            self.assertAlmostEqual(result["traverses"]["end"][key] / result["outlet"][key], 1, delta=1e-4)

    def test_a_swept_mesh_is_cut_flat_on_any_number_of_ranks(self) -> None:
        words = (*IN_3D, "--set", "rows.0.sweep=20", "--steps", "300", *traverses("{name: t, x: 30 mm}"))
        self.solve("a", *words)
        self.assertEqual({line["x"] for line in self.table("a/traverse-t.csv")}, {"0.03"})
        result = self.summary("a")
        self.assertAlmostEqual(
            result["traverses"]["t"]["mass_flow"] / result["inlet"]["mass_flow"], 1, delta=0.02
        )
        if "MPI" not in self.bladerow("--version"):
            return
        self.finish(self.start(*RANKS, "2", PROGRAM, "run", "vane.yaml", "--out", "b", *words))
        for one, two in zip(self.table("a/traverse-t.csv"), self.table("b/traverse-t.csv"), strict=True):
            self.assertAlmostEqual(float(one["mach"]), float(two["mach"]), delta=1e-5)

    def test_a_cylinder_across_a_cone_passes_all_the_flow(self) -> None:
        (self.folder / "cone.yaml").write_text(CONE)
        self.bladerow("run", "cone.yaml", "--out", "a")
        result = self.summary("a")
        self.assertAlmostEqual(
            result["traverses"]["ring"]["mass_flow"] / result["inlet"]["mass_flow"], 1, delta=0.005
        )
        self.assertEqual({line["r"] for line in self.table("a/traverse-ring.csv")}, {"0.27"})

    def test_only_a_results_own_files_go_with_it(self) -> None:
        self.solve("a", *traverses("{name: old, x: 50 mm}"))
        (self.folder / "a/traverse-rig.csv").write_text("my readings")
        self.solve("a", *traverses("{name: new, x: 50 mm}"))
        names = {file.name for file in (self.folder / "a").glob("traverse-*")}
        self.assertEqual(names, {"traverse-new.csv", "traverse-rig.csv"})

    def test_bad_ones_are_refused_before_solving(self) -> None:
        for text, words in {
            "{name: a, x: 50}": "outside the mesh",
            "{name: a, r: 1}": "no radius",
            "{name: a}": "x or r",
            "{name: a/b, x: 0}": "no slash",
            "{name: a, x: 0}, {name: A, x: 0}": "already",
        }.items():
            self.assertIn(words, self.solve("a", *traverses(text), code=2))
            self.assertFalse((self.folder / "a").exists())
