-- Request: {p, queue, offset, limit}. Reply: messages.
return serve(function(p, request)
  return messagesOf(p, call('ZRANGE', p .. 'queue:' .. request[2], request[3], request[3] + request[4] - 1))
end)
