"""Viscous flow through the commands that are not about it: sweep, compare, and those that refuse it."""

from program import IN_3D, ProgramTest

TURBULENT = ("--set", "flow=turbulent", "--set", "mesh.nodes=[81,33]")


class Viscous(ProgramTest):
    def test_each_point_of_a_sweep_has_the_mesh_and_the_answer_of_a_single_run(self) -> None:
        for key, values in (
            ("gas.viscosity", "1e-5,4e-5,1.6e-4"),
            ("outlet.isentropic_mach", "0.8,0.5,0.25"),
        ):
            words = ("vane.yaml", *TURBULENT, "--set", "mesh.y_plus=20", "--out")
            self.bladerow("sweep", *words, key, "--vary", f"{key}={values}")
            rows = self.table(f"{key}/sweep.csv")
            self.assertEqual(sum(row["started_from"] == "" for row in rows), 1)
            losses = [float(row["loss_coefficient"]) for row in rows]
            if key == "gas.viscosity":
                self.assertEqual(losses, sorted(losses))
            for row in rows:
                with self.subTest(key=key, value=row[key]):
                    self.bladerow("run", *words, "cold", "--set", f"{key}={row[key]}")
                    point = f"{key}/{row['folder']}"
                    self.assert_same_answer(self.summary(point), self.summary("cold"))
                    again = ("--set", f"{key}={row[key]}", "--restart", point, "--steps", "1")
                    self.assertNotIn("interpolated", self.bladerow("run", *words, "again", *again))

    def test_compare_finds_the_backends_alike_and_the_flows_different(self) -> None:
        both = ("compare", "vane.yaml", *TURBULENT, *IN_3D, "--backends", "cpu:double,reference")
        self.assertIn("tolerance 1e-10", self.bladerow(*both, "--out", "both"))
        self.bladerow("compare", "both/a/solution.cgns", "both/b/solution.cgns")
        self.solve("other", *TURBULENT, *IN_3D, "--set", "gas.prandtl=2", "--steps", "100")
        files = ("both/a/solution.cgns", "other/solution.cgns")
        self.assertIn("differ", self.bladerow("compare", *files, "--tolerance", "1e-6", code=1))

    def test_the_papers_method_refuses_it(self) -> None:
        for option in (("--set", "solver.scheme=classic"), ("--kernels", "split"), ("--tile", "16x10x5")):
            with self.subTest(option):
                self.assertRegex(
                    self.solve("out", *TURBULENT, *option, code=2), "inviscid method.*flow: euler"
                )
                self.assertFalse((self.folder / "out").exists())
