-- Comes before read.lua, so that the WAIT after it covers all that the read saw.
local scratch = KEYS[1] .. ':scratch'
call('SET', scratch, '')
call('DEL', scratch)
