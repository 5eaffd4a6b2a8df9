// A dancer who kicks with each leg in turn, and turns a quarter in place with every kick.
translate-initial y,80
rotate-animate y,4,.5

// trunk
{
  drawBox -18,0,-9,18,60,9
  drawBox -10,64,-10,10,86,10
}

// left leg
{
  translate x,-10
  rotate-animate x,0,-.5
  drawBox -6,-80,-6,6,0,6
}

// right leg
{
  translate x,10
  rotate-animate x,1,-.5
  drawBox -6,-80,-6,6,0,6
}

// left arm
{
  translate x,-24
  translate y,55
  rotate z,-.5
  rotate-animate x,5,.125
  drawBox -4,-55,-4,4,0,4
}

// right arm
{
  translate x,24
  translate y,55
  rotate z,.5
  rotate-animate x,5,.125
  drawBox -4,-55,-4,4,0,4
}
