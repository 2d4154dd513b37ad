"""The installed program, library and Debian package, used from outside the checkout."""

import json
import os
import re
import shutil
import unittest

from program import PROGRAM, SOURCE, ProgramTest

BUILD = PROGRAM.parent
FONT_NOTICE = "licenses/dejavu-fonts.txt"
TINY = ("--set", "mesh.nodes=[49,13]")


@unittest.skipIf(os.environ.get("BLADEROW_SANITIZE") == "ON", "a sanitized build is not for installing")
class Install(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        os.environ["BLADEROW_PACK_AS_BUILT"] = "1"  # other tests are using the build

    def assert_solves_an_example(self, program: str) -> None:
        self.finish(self.start(program, "init", "transonic_turbine"))
        self.finish(self.start(program, "run", "transonic_turbine.yaml", *TINY))
        self.assertEqual(self.summary("results/transonic_turbine")["status"], "converged")

    def test_the_manuals_program_builds_against_a_moved_installation(self) -> None:
        self.finish(self.start("cmake", "--install", BUILD, "--prefix", self.folder / "first"))
        prefix = (self.folder / "first").rename(self.folder / "moved")
        self.assertIn(
            "rows", json.loads((prefix / "share/bladerow/case.schema.json").read_text())["properties"]
        )
        self.assertTrue((prefix / "share/bash-completion/completions/bladerow").is_file())

        manual = (SOURCE / "docs/library.md").read_text()
        for language, name in [("cpp", "incidence.cpp"), ("cmake", "CMakeLists.txt")]:
            (self.folder / name).write_text(re.findall(f"```{language}\n(.*?)```", manual, re.DOTALL)[0])
        compiler = re.findall("^CMAKE_CXX_COMPILER:.*", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)[
            0
        ]
        self.finish(self.start("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", f"-D{compiler}"))
        self.finish(self.start("cmake", "--build", "build"))
        lines = self.finish(self.start("build/incidence")).splitlines()
        self.finish(self.start(prefix / "bin/bladerow", "run", "vane.yaml", "--set", "inlet.flow_angle=30"))
        self.assertEqual(len(lines), 3)
        self.assertAlmostEqual(
            float(lines[2].split()[1]), self.summary("results/vane")["outlet"]["flow_angle"], delta=0.04
        )

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps") and shutil.which("file"), "no Debian packaging tools")
    def test_the_debian_package_solves_an_example(self) -> None:
        if not re.search(r"libcgns\S* => (/usr)?/lib/", self.finish(self.start("ldd", PROGRAM))):
            self.skipTest("a Debian package needs a build on Debian's libraries")
        self.finish(self.start("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder))
        (package,) = self.folder.glob("bladerow_*.deb")
        self.assertIn("libcgns", self.finish(self.start("dpkg-deb", "--field", package, "Depends")))
        self.finish(self.start("dpkg-deb", "--extract", package, "root"))
        self.assertIn("Bitstream", (self.folder / "root/usr/share/doc/bladerow" / FONT_NOTICE).read_text())
        self.assert_solves_an_example("root/usr/bin/bladerow")

    @unittest.skipUnless(shutil.which("patchelf"), "no patchelf")
    def test_the_bundle_solves_an_example_with_its_own_libraries(self) -> None:
        environment = os.environ | {"BLADEROW_BUILD": str(BUILD)}
        self.finish(self.start(SOURCE / "tools/bundle", "--no-tests", "first", env=environment))
        (self.folder / "first").rename(self.folder / "moved")
        self.assertRegex(self.finish(self.start("ldd", "moved/bin/bladerow")), r"libcgns\S* => \S*/moved/")
        self.assertIn("Bitstream", (self.folder / "moved" / FONT_NOTICE).read_text())
        self.assert_solves_an_example("moved/bin/bladerow")
