name: impeller
flow: turbulent
passage:
  hub: [[-0.05, 0.025], [0, 0.025], [0.02, 0.029], [0.04, 0.042], [0.055, 0.064], [0.062, 0.095], [0.062, 0.19]]
  casing: [[-0.05, 0.06], [0, 0.06], [0.018, 0.062], [0.034, 0.069], [0.046, 0.081], [0.051, 0.097], [0.052, 0.19]]
rows:
  - name: impeller
    blade_count: 9
    rpm: 30000
    tip_gap: [1 mm, 0.8 mm]
    hub_gap: 1 mm
    nodes: [25, 9, 5]
    splitters: [{start: 0.35}]
    sections:
      - {span: 0, leading_x: 0, trailing_r: 0.1, angles: [-38, -20, -30], thickness: 2 mm}
      - {span: 1, leading_x: 0, trailing_r: 0.1, angles: [-60, -42, -30], thickness: 1 mm}
  - name: diffuser
    blade_count: 17
    nodes: [21, 5, 3]
    sections: [{leading_r: 0.115, trailing_r: 0.15, angles: [64, 52], thickness: 1.5 mm}]
inlet: {total_pressure: 1 bar, total_temperature: 290}
outlet: {mass_flow: 0.9}
mesh: {upstream: 0.4}
output: {report: false}
