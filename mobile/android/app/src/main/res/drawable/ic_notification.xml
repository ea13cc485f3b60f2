<?xml version="1.0" encoding="utf-8"?>
<!-- The status bar shows only a shape, so the two figures are holes. -->
<vector xmlns:android="http://schemas.android.com/apk/res/android"
    android:width="24dp" android:height="24dp" android:viewportWidth="32" android:viewportHeight="32">
    <path android:fillColor="#FFFFFF" android:fillType="evenOdd" android:pathData="M10,2h12a9,9 0,0 1,9 9v8a9,9 0,0 1,-9 9H10.5l-6.9,3.2A1.8,1.8 0,0 1,1 29.6V11a9,9 0,0 1,9 -9Z M6.5,15a4.2,4.2 0,1 0,8.4 0a4.2,4.2 0,1 0,-8.4 0Z M19.6,11h3.6a2.2,2.2 0,0 1,2.2 2.2v3.6a2.2,2.2 0,0 1,-2.2 2.2h-3.6a2.2,2.2 0,0 1,-2.2 -2.2v-3.6a2.2,2.2 0,0 1,2.2 -2.2Z" />
</vector>
