# A centrifugal compressor: a backswept impeller with splitters, and a vaned diffuser.
# Add `flow: turbulent` for its real losses, and try `bladerow map` for its speed line.
name: centrifugal

passage:                      # x, r, in the order of the flow
  hub: [
    [-0.06, 0.02], [0, 0.02], [0.0051, 0.02025], [0.01017, 0.02098], [0.01517, 0.02221],
    [0.02009, 0.02392], [0.02487, 0.02609], [0.02951, 0.02872], [0.03396, 0.03179], [0.03821, 0.03528],
    [0.04221, 0.03917], [0.04596, 0.04343], [0.04943, 0.04804], [0.05259, 0.05298], [0.05542, 0.0582],
    [0.05792, 0.06368], [0.06005, 0.06939], [0.06182, 0.07528], [0.0632, 0.08132], [0.0642, 0.08749],
    [0.0648, 0.09372], [0.065, 0.1], [0.065, 0.19]]
  casing: [
    [-0.06, 0.06], [0, 0.06], [0.00447, 0.06012], [0.00892, 0.06049], [0.01331, 0.06111],
    [0.01761, 0.06196], [0.02181, 0.06304], [0.02588, 0.06436], [0.02978, 0.06589], [0.0335, 0.06764],
    [0.03702, 0.06958], [0.04031, 0.07172], [0.04334, 0.07402], [0.04611, 0.07649], [0.0486, 0.0791],
    [0.05079, 0.08184], [0.05266, 0.08469], [0.05421, 0.08764], [0.05543, 0.09066], [0.0563, 0.09374],
    [0.05682, 0.09686], [0.057, 0.1], [0.057, 0.19]]

rows:
  - name: impeller
    blade_count: 9            # main blades
    rpm: 38000                # towards +theta, so the blades' angles are negative
    tip_gap: [0.4 mm, 0.3 mm] # at the leading and the trailing edge
    sections:                 # each list is spread evenly along the meridional chord
      - {span: 0, leading_x: 0, trailing_r: 100 mm, angles: [-38, -18, -18, -35],
         thickness: [1.5 mm, 2.5 mm, 1.5 mm]}
      - {span: 1, leading_x: 0, trailing_r: 100 mm, angles: [-62, -50, -40, -35],
         thickness: [0.6 mm, 1 mm, 1 mm]}
    splitters:
      - {start: 0.3, position: 0.5}   # the main blade, cut back by 30 %, half a pitch on
    nodes: [161, 65, 33]      # along the flow, across the whole pitch, up the span
  - name: diffuser
    blade_count: 17
    sections:                 # one alone holds from hub to casing
      - {leading_r: 112 mm, trailing_r: 150 mm, angles: [64, 58, 50], thickness: [1 mm, 2.5 mm, 1.5 mm]}
    nodes: [113, 33, 17]

inlet:
  total_pressure: 101325
  total_temperature: 288.15

outlet:
  mass_flow: 1.3

mesh:
  upstream: 0.5               # meridional chords
  downstream: 0.8
