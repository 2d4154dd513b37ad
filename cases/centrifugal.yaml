# A centrifugal compressor: a backswept impeller with splitters, and a vaned diffuser.
# Add `flow: turbulent` for its real losses, and try `bladerow map` for its speed line.
name: centrifugal

passage:                      # x, r, in the order of the flow
  hub: [
    [-0.05, 0.02], [0, 0.02], [0.0049, 0.02017], [0.0097, 0.02067], [0.01437, 0.02153],
    [0.01891, 0.02275], [0.0233, 0.02434], [0.02751, 0.02632], [0.03154, 0.02869], [0.03538, 0.03146],
    [0.03899, 0.03464], [0.04238, 0.03825], [0.04551, 0.04229], [0.04838, 0.04678], [0.05098, 0.05173],
    [0.05328, 0.05714], [0.05527, 0.06303], [0.05693, 0.06941], [0.05825, 0.07628], [0.05921, 0.08367],
    [0.0598, 0.09157], [0.06, 0.1], [0.06, 0.19]]
  casing: [                   # pinched behind the impeller, to keep the flow on it
    [-0.05, 0.056], [0, 0.056], [0.0047, 0.05612], [0.00918, 0.05648], [0.01346, 0.05707],
    [0.01753, 0.05789], [0.02138, 0.05894], [0.02502, 0.06021], [0.02844, 0.06171], [0.03164, 0.06342],
    [0.03463, 0.06536], [0.03739, 0.0675], [0.03993, 0.06985], [0.04224, 0.07242], [0.04433, 0.07518],
    [0.04619, 0.07815], [0.04783, 0.08131], [0.04923, 0.08467], [0.0504, 0.08822], [0.05134, 0.09196],
    [0.05204, 0.09589], [0.0525, 0.1], [0.0531, 0.105], [0.0535, 0.11], [0.0536, 0.115],
    [0.0536, 0.19]]

rows:
  - name: impeller
    blade_count: 9            # main blades
    rpm: 38000                # towards +theta, so the blades' angles are negative
    tip_gap: [0.4 mm, 0.3 mm] # at the leading and the trailing edge
    sections:                 # each list is spread evenly along the meridional chord
      - {span: 0, leading_x: 0, trailing_r: 100 mm, angles: [-36, -18, -20, -40],
         thickness: [1.5 mm, 2.5 mm, 1.5 mm]}
      - {span: 1, leading_x: 0, trailing_r: 100 mm, angles: [-62, -49, -42, -40],
         thickness: [0.6 mm, 1 mm, 1 mm]}
    splitters:
      - {start: 0.3, position: 0.5}   # the main blade, cut back by 30 %, half a pitch on
    nodes: [161, 65, 33]      # along the flow, across the whole pitch, up the span
  - name: diffuser
    blade_count: 17
    sections:                 # one alone holds from hub to casing
      - {leading_r: 112 mm, trailing_r: 145 mm, angles: [62, 59, 56], thickness: [1 mm, 2.5 mm, 1.5 mm]}
    nodes: [113, 33, 25]

inlet:
  total_pressure: 101325
  total_temperature: 288.15

outlet:
  mass_flow: 1.05

mesh:
  upstream: 0.4               # meridional chords
  downstream: 0.5
