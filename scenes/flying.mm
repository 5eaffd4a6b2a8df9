// A bird that flies round a circle, bobs, and waves its wings. The tips lag behind.
scheme circle 0,1,2,3,4,5,6,7,8,9
scheme flap 1,-1,1

rotate-animate y,circle,.222222222
translate x,200
interpolation smooth
translate-animate y,flap,-10

// body
{
  drawBox -10,-8,-30,10,8,30
  drawBox -6,2,-46,6,14,-30
}

// left wing
{
  translate x,-10
  rotate-animate z,flap,-.25
  drawBox -40,-1,-12,0,1,12
  translate x,-40
  rotate-animate z,flap,.125
  drawBox -30,-1,-8,0,1,8
}

// right wing
{
  translate x,10
  rotate-animate z,flap,.25
  drawBox 0,-1,-12,40,1,12
  translate x,40
  rotate-animate z,flap,-.125
  drawBox 0,-1,-8,30,1,8
}
