"""Every example in cases/, on a coarse mesh, against conservation laws and a designer's rules."""

from math import acos, cos, degrees, pi, radians, sqrt
from typing import Any

from program import SOURCE, ProgramTest

GAMMA, R = 1.4, 287.05
CP = GAMMA * R / (GAMMA - 1)
EXPONENT = (GAMMA - 1) / GAMMA


def mass_flux(total_pressure: float, total_temperature: float, mach: float) -> float:
    heat = 1 + (GAMMA - 1) / 2 * mach**2
    return total_pressure * mach * sqrt(GAMMA / (R * total_temperature)) * heat ** (0.5 - 1 / EXPONENT)


class Cases(ProgramTest):
    def assert_close(self, found: float, expected: float, share: float) -> None:
        self.assertAlmostEqual(found, expected, delta=share * abs(expected))

    def assert_between(self, found: float, low: float, high: float) -> None:
        self.assertTrue(low < found < high, f"{found} is not between {low} and {high}")

    def converged(self, *nodes: int, rows: tuple[list[int], ...] = ()) -> Any:
        """The summary of the case that the running test is named after, on these nodes."""
        case = SOURCE / "cases" / f"{self._testMethodName.removeprefix('test_')}.yaml"
        mesh = [f"rows.{n}.nodes={own}" for n, own in enumerate(rows)] or [f"mesh.nodes={list(nodes)}"]
        settings = (*mesh, "output.report=false", "output.fields=false")
        self.bladerow("run", case, "--out", "out", *(f"--set={setting}" for setting in settings))
        found = self.summary("out")
        self.assertEqual((found["status"], found["warnings"]), ("converged", []))
        self.assert_close(found["outlet"]["mass_flow"], found["inlet"]["mass_flow"], 2e-4)
        return found

    def assert_cascade_conserves(self, found: Any, temperature: float) -> None:
        """No work is done, and the pressure on the blade accounts for the change of swirl."""
        inlet, outlet = found["inlet"], found["outlet"]
        self.assert_close(outlet["total_temperature"], temperature, 1e-4)
        force = inlet["mass_flow"] * (inlet["tangential_velocity"] - outlet["tangential_velocity"])
        self.assert_close(found["rows"][0]["tangential_force"], force, 0.002)

    def assert_rotor_conserves(self, found: Any, rpm: float, radius: float) -> None:
        """Euler's equation: exactly from the torque, and nearly from the swirl at a mean radius."""
        rotor, spin = found["rows"][-1], rpm * pi / 30
        inlet, outlet = rotor["inlet"], rotor["outlet"]
        work = CP * (outlet["total_temperature"] - inlet["total_temperature"])
        self.assert_close(-rotor["torque"] * spin, inlet["mass_flow"] * work, 0.003)
        swirl = outlet["tangential_velocity"] - inlet["tangential_velocity"]
        self.assert_close(work, spin * radius * swirl, 0.03)

    def test_every_case_is_checked(self) -> None:
        for case in (SOURCE / "cases").glob("*.yaml"):
            self.assertTrue(hasattr(self, f"test_{case.stem}"), f"add test_{case.stem} to {__file__}")

    def test_compressor(self) -> None:
        found = self.converged(97, 33)
        self.assert_cascade_conserves(found, 288.15)
        angle = found["outlet"]["flow_angle"]
        # Carter's rule includes the boundary layers, so inviscid flow deviates less.
        carter = (0.23 + 12 / 500) * (47 - 12) * sqrt(0.04 / found["rows"][0]["chord"])
        self.assert_between(angle - 12, 0.3 * carter, carter)
        flow = found["outlet"]["mass_flow"]
        self.assert_close(flow, mass_flux(1e5, 288.15, 0.42) * 0.04 * cos(radians(angle)), 0.005)
        inlet_flux = mass_flux(1e5, 288.15, found["inlet"]["mach"])
        self.assert_close(flow, inlet_flux * 0.04 * cos(radians(44)), 0.002)
        self.assert_between(found["compressor_loss_coefficient"], 0, 0.005)  # no shock, so it is all false

    def test_transonic_turbine(self) -> None:
        found = self.converged(105, 41)
        self.assert_cascade_conserves(found, 300)
        choked = mass_flux(1e5, 300, 1) * found["rows"][0]["throat"]
        self.assert_close(found["outlet"]["mass_flow"], choked, 0.005)
        by_continuity = -degrees(acos(choked / (mass_flux(1e5, 300, 1.06) * 0.05)))
        self.assertAlmostEqual(found["outlet"]["flow_angle"], by_continuity, delta=0.5)
        # Its shocks are oblique, and lose less than a normal one at the peak Mach number of 1.4 would.
        self.assert_between(found["total_pressure_ratio"], 0.958, 0.999)

    def test_harrison(self) -> None:
        found = self.converged(61, 17, 17)
        self.assert_cascade_conserves(found, 288.15)
        cosine_rule = -degrees(acos(found["rows"][0]["throat"] / 0.2302))
        self.assertAlmostEqual(found["outlet"]["flow_angle"], cosine_rule, delta=0.7)
        ideal = mass_flux(101325, 288.15, 0.12) * 0.15 * found["rows"][0]["throat"]
        self.assert_between(found["outlet"]["mass_flow"], 0.95 * ideal, ideal)
        # The passage vortex overturns at the wall and underturns further out, with the loss between.
        lines = [{key: float(cell or 0) for key, cell in line.items()} for line in self.table("out/span.csv")]
        middle = lines[-1]["flow_angle"]
        least_turned = max(lines, key=lambda line: line["flow_angle"])
        self.assert_between(middle - lines[0]["flow_angle"], 5, 15)
        self.assert_between(least_turned["flow_angle"] - middle, 2, 9)
        lossiest = max(lines, key=lambda line: line["loss_coefficient"])
        self.assert_between(lossiest["span"], 0.1, least_turned["span"])

    def test_fan(self) -> None:
        found = self.converged(65, 17, 13)
        self.assert_rotor_conserves(found, 15000, 0.2)
        rotor, inlet = found["rows"][0], found["inlet"]
        annulus = pi * (0.25**2 - 0.13**2)
        self.assert_close(inlet["mass_flow"], mass_flux(101325, 288.15, inlet["mach"]) * annulus, 0.005)
        relative = rotor["inlet"]["relative"]
        self.assertGreater(relative["mach"], 1)
        choked = (
            mass_flux(relative["total_pressure"], relative["total_temperature"], 1) * rotor["throat_area"]
        )
        self.assert_between(inlet["mass_flow"], 0.92 * choked, choked)
        self.assert_between(rotor["deviation"], 0, 4)
        ideal_rise = found["total_pressure_ratio"] ** EXPONENT - 1
        efficiency = ideal_rise / (found["total_temperature_ratio"] - 1)
        self.assert_close(found["isentropic_efficiency"], efficiency, 1e-4)
        self.assert_between(efficiency, 0.87, 0.95)  # the shock's loss, and the coarse mesh's

    def test_turbine_stage(self) -> None:
        found = self.converged(57, 17, 13)
        self.assert_rotor_conserves(found, 9500, 0.301)
        vane, rotor = found["rows"]
        for row, angle in (
            (vane, vane["outlet"]["flow_angle"]),
            (rotor, -rotor["outlet"]["relative"]["flow_angle"]),
        ):
            self.assertAlmostEqual(angle, degrees(acos(row["throat"] / row["pitch"])), delta=1)
        flux = mass_flux(4e5, 700, vane["outlet"]["mach"]) * cos(radians(vane["outlet"]["flow_angle"]))
        self.assert_close(found["inlet"]["mass_flow"], flux * pi * (0.33**2 - 0.27**2), 0.02)
        ideal_drop = 700 * (1 - found["total_pressure_ratio"] ** EXPONENT)
        self.assert_between((700 - found["outlet"]["total_temperature"]) / ideal_drop, 0.96, 1)
        self.assertLess(abs(found["outlet"]["flow_angle"]), 5)  # it is designed to leave little swirl
        for mismatch in found["mixing_planes"][0].values():
            self.assertLess(abs(mismatch), 2e-4)

    def test_centrifugal(self) -> None:
        found = self.converged(rows=([57, 21, 9], [41, 13, 7]))
        impeller, diffuser = found["rows"]
        spin = 38000 * pi / 30
        work = CP * (found["outlet"]["total_temperature"] - 288.15)
        self.assert_close(-impeller["torque"] * spin, found["inlet"]["mass_flow"] * work, 0.005)
        # The mixing plane lies half-way between the two rows' edges.
        self.assert_close(work, spin * 0.106 * impeller["outlet"]["tangential_velocity"], 0.01)
        wiesner = 1 - sqrt(cos(radians(40))) / 18**0.7
        self.assertAlmostEqual(impeller["slip_factor"], wiesner, delta=0.03)
        self.assert_between(diffuser["incidence"], -4, 4)
        # Vanes that take swirl out recover more than a free vortex would, out to the same radius.
        self.assert_between(diffuser["pressure_recovery"], 1 - (0.106 / 0.162) ** 2, 0.9)
        self.assert_between(found["isentropic_efficiency"], 0.92, 1)

    def test_radial_turbine(self) -> None:
        found = self.converged(rows=([41, 17, 5], [57, 17, 11]))
        nozzle, rotor = found["rows"]
        spin = 31000 * pi / 30
        drop = CP * (600 - found["outlet"]["total_temperature"])
        self.assert_close(rotor["torque"] * spin, found["inlet"]["mass_flow"] * drop, 0.005)
        self.assertAlmostEqual(nozzle["outlet"]["flow_angle"], 70, delta=3)
        # A radial turbine is best with its tip at 0.7 of the spouting velocity, and some negative incidence.
        spouting = sqrt(2 * drop / found["total_to_static_efficiency"])
        self.assert_between(spin * 0.1 / spouting, 0.65, 0.75)
        self.assert_between(rotor["incidence"], -35, -5)
        self.assert_between(found["isentropic_efficiency"], 0.95, 1)
        self.assertEqual(found["stages"][0]["rows"], ["nozzle", "rotor"])
