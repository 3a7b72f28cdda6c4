-- Request: {p}. Reply: {queue, length, ...}.
return serve(function(p)
  local lengths = {}
  for i, queue in ipairs(call('SMEMBERS', p .. 'queues')) do
    lengths[2 * i - 1], lengths[2 * i] = queue, call('ZCARD', p .. 'queue:' .. queue)
  end
  return lengths
end)
