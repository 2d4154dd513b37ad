"""Runs the view.py of each result that results_test.cpp wrote, and checks what ParaView then holds."""

import runpy
import sys
from pathlib import Path
from typing import Any

from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOImage import vtkPNGReader

WALLS = {"BladeUpper", "BladeLower", "Hub"}
FLAT = {"Internal", "Inlet", "Outlet", "BladeUpper", "BladeLower"}


def leaves(tree: Any) -> list[tuple[str, Any]]:
    """The named pieces of a multi-block data set that have cells."""
    found = []
    for n in range(tree.GetNumberOfBlocks()):
        block = tree.GetBlock(n)
        if block is not None and block.IsA("vtkMultiBlockDataSet"):
            found += leaves(block)
        elif block is not None and block.GetNumberOfCells() > 0:
            found.append((tree.GetMetaData(n).Get(tree.NAME()), block))
    return found


def pieces(source: str) -> list[tuple[str, Any]]:
    return leaves(simple.FindSource(source).GetClientSideObject().GetOutputDataObject(0))


def coloured_share(picture: Path) -> float:
    reader = vtkPNGReader()
    reader.SetFileName(str(picture))
    reader.Update()
    pixels = vtk_to_numpy(reader.GetOutput().GetPointData().GetScalars())[:, :3]
    return float((pixels.max(axis=1) - pixels.min(axis=1) > 30).mean())


def check(folder: Path, name: str, zones: int, flat: bool = False) -> None:
    picture = folder / "picture.png"
    sys.argv = ["view.py", str(picture)]
    runpy.run_path(str(folder / "view.py"))
    solution = pieces(name)
    assert {label for label, _ in solution} == (FLAT if flat else FLAT | {"Hub", "Casing"}), solution
    assert sum(label == "Internal" for label, _ in solution) == zones
    for _, piece in solution:
        velocity = piece.GetPointData().GetArray("Velocity")
        assert velocity.GetNumberOfComponents() == 3
        assert 99 < velocity.GetRange(0)[0] <= velocity.GetRange(0)[1] < 121
    if not flat:
        assert {label for label, _ in pieces("Blade and hub")} == WALLS
        assert servermanager.Fetch(simple.FindSource("streamlines")).GetNumberOfLines() >= 30
        assert servermanager.Fetch(simple.FindSource("isosurface-lambda2")).GetNumberOfPolys() > 0
    assert coloured_share(picture) > 0.05, folder
    for source in reversed(list(simple.GetSources().values())):
        simple.Delete(source)


top = Path(sys.argv[1])
check(top / "flat", (top / "name").read_text(encoding="utf-8"), 1, flat=True)
check(top / "linear", "example", 1)
check(top / "post", "example", 2)
check(top / "passages", "example", 4)
print("all views checked")
