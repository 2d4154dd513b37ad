"""Opens a bladerow result in ParaView.

paraview --script=view.py      to look at it
pvpython view.py picture.png   to save a picture of it
"""

import os
import sys
from pathlib import Path
from typing import Any

from paraview import servermanager, simple

RESULT: dict[str, Any] = {}  # filled in by bladerow

GREY = [0.72, 0.72, 0.72]


def result_folder() -> Path:
    """The folder of this script, which ParaView's window does not always tell it."""
    if globals().get("__file__") and Path(__file__).name == "view.py":
        return Path(__file__).resolve().parent
    command = Path("/proc/self/cmdline")
    for word in command.read_bytes().split(b"\0") if command.exists() else []:
        script = Path(os.fsdecode(word.removeprefix(b"--script=")))
        if script.name == "view.py" and script.is_file():
            return script.resolve().parent
    written = Path(os.fsdecode(RESULT["folder"]))
    return written if written.is_dir() else Path.cwd()


def open_solution(name: str, families: list[str]) -> Any:
    """Reads the volume (the family Fluid) or some of the patches, with every field."""
    reader = simple.CGNSSeriesReader(
        registrationName=name, FileNames=[str(result_folder() / os.fsdecode(RESULT["solution"]))]
    )
    reader.UpdatePipelineInformation()
    reader.PointArrayStatus = reader.PointArrayStatus.Available
    reader.LoadPatches = 1
    if families:
        reader.Families = [family for family in families if family in reader.Families.Available]
    reader.UpdatePipeline()
    return reader


def show(source: Any, view: Any, field: str = "", title: str = "") -> Any:
    """Draws a source in the colours of a field, or in grey."""
    display = simple.Show(source, view)
    display.Representation = "Surface"
    display.AmbientColor = display.DiffuseColor = GREY
    display.Ambient, display.Diffuse = 0.35, 0.65
    if not field:
        display.ColorArrayName = ["POINTS", ""]
        return display
    simple.ColorBy(display, ("POINTS", field))
    colours = simple.GetColorTransferFunction(field)
    preset = "Inferno" if "loss" in field else "Viridis"
    if not servermanager.vtkSMTransferFunctionPresets.GetInstance().HasPreset(preset):
        preset += " (matplotlib)"  # its name before ParaView 6.1
    colours.ApplyPreset(preset, True)
    display.RescaleTransferFunctionToDataRange(True, False)
    display.SetScalarBarVisibility(view, True)
    bar = simple.GetScalarBar(colours, view)
    bar.Title, bar.ComponentTitle = title, ""
    bar.TitleColor = bar.LabelColor = [0, 0, 0]
    bar.RangeLabelFormat = "%.3g"
    return display


def show_lines_and_surfaces(view: Any) -> None:
    for name in RESULT["drawings"]:
        file = result_folder() / os.fsdecode(name)
        if not file.exists():
            continue
        reader = simple.XMLPolyDataReader(registrationName=file.stem, FileName=[str(file)])
        reader.UpdatePipeline()
        if reader.GetDataInformation().GetNumberOfPoints() == 0:
            continue
        if RESULT["flat"]:
            show(reader, view).LineWidth = 2
        else:
            show(reader, view, "loss_coefficient", "Loss coefficient").LineWidth = 2
            simple.GetColorTransferFunction("loss_coefficient").RescaleTransferFunction(0, RESULT["loss"])


def offer_viscous_fields(view: Any) -> None:
    """Each is coloured and then hidden, so that a click on its eye in the pipeline shows it."""
    offers = [("Eddy viscosity (Pa s)", "ViscosityEddy", ["Fluid"])] if RESULT["eddies"] else []
    if RESULT["friction"]:
        walls = ["Blade", "Hub"]
        offers += [("Wall shear (Pa)", "SkinFriction", walls), ("y+", "YPlus", walls)]
    for title, field, families in offers:
        source = open_solution(title, families)
        show(source, view, field, title).SetScalarBarVisibility(view, False)
        simple.Hide(source, view)


def main() -> None:
    view = simple.GetActiveViewOrCreate("RenderView")
    view.UseColorPaletteForBackground = 0
    view.Background = [1, 1, 1]
    view.OrientationAxesLabelColor = [0, 0, 0]

    mach = ("RotatingMach", "Relative Mach number") if RESULT["moving"] else ("Mach", "Mach number")
    solution = open_solution(RESULT["name"].decode(errors="replace") or "solution", [])
    if RESULT["flat"]:
        show(solution, view, *mach)
        for shift in RESULT["shifts"]:
            neighbour = simple.Transform(registrationName="Neighbouring passage", Input=solution)
            neighbour.Transform.Translate = [0, shift, 0]
            show(neighbour, view, *mach)
        view.InteractionMode = "2D"
    else:
        show(open_solution("Blade and hub", ["Blade", "Hub"]), view, *mach)
    show_lines_and_surfaces(view)
    offer_viscous_fields(view)

    view.CameraFocalPoint = [0, 0, 0]
    view.CameraPosition = RESULT["eye"]
    view.CameraViewUp = RESULT["up"]
    view.ResetCamera()
    simple.SetActiveSource(solution)
    pictures = [word for word in getattr(sys, "argv", [])[1:] if word.endswith(".png")]
    if pictures:
        view.ViewSize = [1400, 900]
        view.ResetCamera(True)
        simple.SaveScreenshot(pictures[0], view)
    else:
        simple.Render(view)


main()
