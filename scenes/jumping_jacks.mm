// Jumping jacks: the arms meet overhead as the legs spread, and the figure leaves the ground in between.
scheme spread 0,1,1,0,0
scheme hop 0,1,0,1,0

translate-initial y,80
translate-animate y,hop,20

// trunk
{
  drawBox -18,0,-9,18,60,9
  drawBox -10,64,-10,10,86,10
}

// left leg
{
  translate x,-10
  rotate-animate z,spread,-.125
  drawBox -6,-80,-6,6,0,6
}

// right leg
{
  translate x,10
  rotate-animate z,spread,.125
  drawBox -6,-80,-6,6,0,6
}

// left arm
{
  translate x,-24
  translate y,55
  rotate-animate z,spread,-1.0625
  drawBox -4,-55,-4,4,0,4
}

// right arm
{
  translate x,24
  translate y,55
  rotate-animate z,spread,1.0625
  drawBox -4,-55,-4,4,0,4
}
