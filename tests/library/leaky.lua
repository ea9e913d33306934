-- The second value of pick joins the list.
function play()
  return best { pick { 0, 1 } }
end
